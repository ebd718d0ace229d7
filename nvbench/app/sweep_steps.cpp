#include <nvbench/app/sweep_steps.hpp>

#include <nvbench/app/conclude.hpp>
#include <nvbench/app/exit_status.hpp>
#include <nvbench/app/lost_states.hpp>
#include <nvbench/app/metrics.hpp>
#include <nvbench/app/open_baseline.hpp>
#include <nvbench/app/output_check.hpp>
#include <nvbench/app/startup.hpp>
#include <nvbench/cli/flags.hpp>
#include <nvbench/cli/refusal.hpp>
#include <nvbench/main.cuh>
#include <nvbench/measure/machine_state.hpp>
#include <nvbench/model/access.hpp>
#include <nvbench/model/run_record.hpp>
#include <nvbench/model/user_flags.hpp>
#include <nvbench/supervise/resume.hpp>
#include <nvbench/supervise/worker.hpp>
#include <nvbench/support/escape.hpp>
#include <nvbench/support/host.hpp>
#include <nvbench/support/system.hpp>
#include <nvbench/sweep/execute.hpp>
#include <nvbench/sweep/pacer.hpp>
#include <nvbench/sweep/plan.hpp>

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <numeric>
#include <random>

namespace nvbench::app {
namespace {

using detail::access;

/// How many visits `--baseline` may add to a state.
constexpr std::uint64_t most_confirmations = 9;

/// Starting `main` again would repeat the sweeps before this one.
bool is_first_sweep() {
  static bool is_first = true;
  return std::exchange(is_first, false);
}

std::optional<std::uint32_t> choose_shuffle_seed(const cli::options &parsed) {
  // Not a random one, since the ranks of one job must agree on it.
  if (parsed.runs > 1 && !parsed.shuffles && !parsed.races) {
    return 0;
  }
  return parsed.shuffles && !parsed.shuffle_seed ? std::random_device{}() : parsed.shuffle_seed;
}

/// Keeps what benchmarks print in order with the log, and safe from a crash in the next state.
void flush_users_output() {
  std::cout.flush();
  std::fflush(stdout);
}

bool sends_data_to_stdout(const model::report_request &request) {
  return std::any_of(request.outputs.begin(), request.outputs.end(), [](const auto &output) {
    return output.destination == "stdout" && output.format != model::output_format::markdown;
  });
}

void note_empty_axes(const std::vector<model::benchmark_record> &benchmarks) {
  for (const auto &benchmark : benchmarks) {
    for (const auto &each : benchmark.axes) {
      if (each.size() == 0) {
        support::tell_user(
            fmt::format("The benchmark '{}' has no states, since its axis '{}' has no values.",
                        benchmark.name, each.name));
      }
    }
  }
}

/// A shard may well be empty, and then says nothing about the predicate.
void note_refusing_predicates(const model::run_record &run, model::shard share) {
  for (const auto &benchmark : run.benchmarks) {
    if (share.count == 1 && benchmark.has_predicate && model::planned_count(benchmark) == 0 &&
        model::configuration_count(benchmark) != 0) {
      support::tell_user(fmt::format(
          "The benchmark '{}' has no states, since its keep_if accepts none.", benchmark.name));
    }
  }
}

/// A build that was made without NVML has nothing to explain.
void note_unread_machine_state(
    [[maybe_unused]] const std::vector<model::benchmark_record> &benchmarks) {
#ifdef NVBENCH_HAS_NVML
  for (const auto &benchmark : benchmarks) {
    for (const int id : *benchmark.devices) {
      if (const auto &why = measure::machine_state_obstacle(device_info{id}); !why.empty()) {
        return support::tell_user(
            fmt::format("The temperature, throttle reasons and other processes "
                        "of device {} are not recorded: {}.",
                        id, why));
      }
    }
  }
#endif
}

void check_race(const cli::options &parsed,
                const std::vector<model::benchmark_record> &benchmarks) {
  for (const auto &benchmark : benchmarks) {
    if (const auto &chosen = benchmark.chosen;
        parsed.races && (chosen.exact_calls > 0 || chosen.run_once || chosen.profile)) {
      cli::refuse("--race decides how often to call each candidate, but that count is fixed for "
                  "{}, as by --exact-calls, --smoke or --profile; leave one of them out",
                  cli::shown(benchmark.name));
    }
  }
}

bool is_cpu_only(const model::run_record &run) {
  const auto needs_no_gpu = [](const auto &benchmark) { return benchmark.is_cpu_only; };
  return !run.benchmarks.empty() &&
         std::all_of(run.benchmarks.begin(), run.benchmarks.end(), needs_no_gpu);
}

} // namespace

sweep_steps::sweep_steps(const std::vector<std::string> &args, const cli::options &parsed,
                         const option_parser::benchmark_vector &benchmarks)
    : m_parsed{parsed},
      m_benchmarks{benchmarks},
      m_is_first{is_first_sweep()},
      m_allows_restart{m_is_first && parsed.allows_restart},
      m_start{std::chrono::steady_clock::now()} {
  auto request = plan_outputs(parsed);
  mute_notes_beside_data(request);
  model::run_record run{args, {}, sweep::checked_records(benchmarks, parsed.shard)};
  m_plan = sweep::make_plan(run.benchmarks);
  run.planned_states = m_plan.size();
  run.shuffle_seed = choose_shuffle_seed(parsed);
  put_in_running_order(run);
  for (std::size_t i = 0; i < run.benchmarks.size(); ++i) {
    const auto count = model::state_count(run.benchmarks[i]);
    access::data(*benchmarks.at(i)).count_states = [count] { return count; };
  }
  run.contexts.push_back(model::capture_context(!is_cpu_only(run)));
  run.contexts.back().flags = model::flag_values();
  run.contexts.back().user = parsed.user_context;
  request.tables = cli::plan_tables(parsed, run.benchmarks);
  if (sends_data_to_stdout(request)) {
    support::divert_stdout();
  }

  const auto ours = supervise::identify(run, first_arguments());
  m_journal = take_inherited_journal();
  m_was_restarted = m_journal != nullptr;
  if (m_is_first) {
    m_start = supervise::this_process.start_time.value_or(m_start);
  }
  if (!m_was_restarted) {
    check_metric_flags(parsed, run.benchmarks);
    check_race(parsed, run.benchmarks);
    note_empty_axes(run.benchmarks);
    note_refusing_predicates(run, parsed.shard);
    // A journal that is resumed holds the baseline already.
    const bool may_be_kept = parsed.resumes && std::filesystem::exists(request.journal);
    auto baseline = may_be_kept ? "" : read_baseline(parsed, benchmarks, run);
    prepare_outputs(request);
    m_journal = supervise::open_journal(ours, std::move(run), std::move(request), parsed.resumes);
    put_in_running_order(m_journal->get_run());
    if (parsed.baseline && m_journal->get_baseline().empty()) {
      m_journal->keep_baseline(may_be_kept ? read_baseline(parsed, benchmarks, m_journal->get_run())
                                           : std::move(baseline));
    }
    if (!parsed.is_quiet) {
      note_unread_machine_state(m_journal->get_run().benchmarks);
    }
  } else {
    go_on_after_restart(ours);
  }
  m_reporter.emplace(m_journal->get_request(), m_journal->get_run());
  arm_recovery();
}

sweep_steps::~sweep_steps() {
  try {
    if (!m_has_concluded) {
      m_reporter->drop_streams();
      print_results();
    }
  } catch (...) {
    note_exit_status(detail::main_report_exception());
  }
}

void sweep_steps::put_in_running_order(const model::run_record &run) {
  if (run.shuffle_seed && std::exchange(m_applied_seed, run.shuffle_seed) != run.shuffle_seed) {
    sweep::shuffle_plan(m_plan, run.benchmarks, *run.shuffle_seed);
  }
}

void sweep_steps::go_on_after_restart(const supervise::identity &ours) {
  const auto stored = m_journal->stored_identity().value_or(supervise::identity{});
  // A main may well name its output after the time, and the journal knows the first name.
  if ((stored.arguments != ours.arguments && m_journal->is_first_round()) ||
      stored.plan != ours.plan || stored.build != ours.build) {
    const std::string why = stored.build != ours.build
                                ? "The program had been changed when it was restarted."
                                : "The program asked for another sweep when it was restarted.";
    sweep::give_up_round(*m_journal, why);
    _exit(write_what_is_finished(*m_journal, why));
  }
  put_in_running_order(m_journal->get_run());
}

sweep::visit_policies
sweep_steps::choose_policies(const std::shared_ptr<const compare::baseline> &stored) const {
  const auto runs = static_cast<std::uint64_t>(m_parsed.runs);
  const auto &contests = m_journal->get_request().tables.contests;
  sweep::visit_policies policies;
  if (m_parsed.races) {
    policies.push_back(sweep::racing(contests));
  }
  if (!m_parsed.best_of.empty()) {
    policies.push_back(sweep::choosing(contests));
  }
  if (runs > 1) {
    policies.push_back(sweep::repeating(runs));
  }
  if (stored) {
    policies.push_back(sweep::confirming(
        [stored](auto &finished) { return stored->judge(results_of(finished, {})).in_doubt; },
        runs + most_confirmations));
  }
  return policies;
}

bool sweep_steps::can_start_afresh() const {
  if (supervise::is_input_at_end() && !supervise::this_process.had_no_input) {
    return false; // What this process has read, a fresh one would lack.
  }
  auto *host = support::embedding_host();
  return host != nullptr ? m_allows_restart && host->can_restart() : supervise::can_restart();
}

void sweep_steps::arm_recovery() {
  const auto &file = m_journal->get_file();
  if (!file.trouble().empty()) {
    support::tell_user(
        fmt::format("The journal cannot be written ({}), so results are kept in memory "
                    "from here on, and a crash would lose them.",
                    file.trouble()));
    m_allows_restart = false;
  }
  supervise::begin_sweep(file.get_descriptor(), m_allows_restart);
}

void sweep_steps::print_preamble() {
  flush_users_output();
  if (!m_was_restarted) {
    m_reporter->print_preamble();
  }
}

void sweep_steps::run() {
  bool is_journal_on_disk = m_journal->get_file().trouble().empty();
  if (!m_was_restarted && m_journal->get_run().contexts.size() > 1) {
    get_past_killing_state(*m_journal, *m_reporter, m_plan);
  }
  const sweep::pacer pace{*m_journal, m_parsed.budget, m_parsed.shows_progress, m_start};
  const auto stored = kept_baseline(*m_journal);
  auto policies = choose_policies(stored);
  if (!policies.empty() && m_journal->visit_count() == 0) {
    m_journal->expect_rounds(
        std::accumulate(policies.begin(), policies.end(), std::uint64_t{0},
                        [](auto sum, const auto &each) { return sum + each.expected_rounds; }));
  }
  // The journal expects this one's round only once the clock has risen.
  policies.insert(policies.begin(), sweep::retiming());
  // What the baseline adds to a state goes with the first of the visits that count.
  const auto meets_baseline = [&] {
    return stored && (m_journal->is_first_round() || m_journal->get_round().replaces);
  };
  sweep::run_hooks hooks;
  hooks.budget_used = [&] { return pace.budget_used(); };
  hooks.can_start_afresh = [&, is_told = !m_parsed.allows_restart]() mutable {
    const bool can = can_start_afresh();
    if (!can && !m_journal->get_round().is_optional && !std::exchange(is_told, true)) {
      support::tell_user("The program cannot be started again here, so its runs share one process "
                         "and do not show what differs between processes.");
    }
    return can;
  };
  hooks.start_afresh = [&] {
    flush_users_output();
    support::embedding_host() != nullptr ? restart_host(*m_journal, m_start)
                                         : supervise::ask_for_fresh_worker();
  };
  hooks.on_start = [&](const auto &place) {
    m_reporter->print_start(place, *m_journal);
    auto context = pace.next_context();
    if (meets_baseline()) {
      context.to_skip = stored->to_skip(place);
    }
    return context;
  };
  hooks.on_measured = [&](model::state_record &state) {
    if (meets_baseline()) {
      stored->add_warnings(state);
    }
  };
  hooks.on_finish = [&](const model::state_record &state) {
    flush_users_output();
    m_reporter->print_outcome(state);
    if (is_journal_on_disk && !m_journal->get_file().trouble().empty()) {
      is_journal_on_disk = false;
      arm_recovery();
    }
    return m_reporter->has_audience();
  };

  flush_users_output();
  if (m_parsed.hang_timeout.value_or(0) > 0 && !supervise::is_supervised()) {
    support::tell_user("--hang-timeout has no effect here, since this process has no supervisor.");
  }
  supervise::set_hang_timeout(m_parsed.hang_timeout.value_or(cli::default_hang_timeout),
                              m_parsed.hang_timeout.has_value());
  m_why_stopped = sweep::run_states(m_benchmarks, m_plan, *m_journal, policies, hooks);
  if (const auto account = pace.account(); !account.empty()) {
    support::tell_user(support::one_line(account));
  }

  // Judging reads the baseline and every state, so it is done once, and only if a main asks.
  const auto judged = std::make_shared<std::optional<model::results>>();
  for (std::size_t index = 0; index < m_benchmarks.size(); ++index) {
    auto &data = access::data(*m_benchmarks[index]);
    data.loaded_states.reset();
    data.for_each_finished_state = [this, index, judged](const auto &visit) {
      if (!*judged) {
        *judged = with_verdicts(*m_journal, results_of(*m_journal, {}));
      }
      (*judged)->for_each_state(index, visit);
    };
  }
}

void sweep_steps::print_epilogue() {
  flush_users_output();
  m_reporter->print_epilogue();
}

model::results sweep_steps::results_with_users_changes() {
  auto results =
      results_of(*m_journal, m_why_stopped.empty() ? "The program's main ended the sweep early."
                                                   : m_why_stopped);
  results.for_each_state = [this](std::size_t index, const model::state_visitor &visit) {
    const auto *loaded =
        index < m_benchmarks.size() ? &access::data(*m_benchmarks[index]).loaded_states : nullptr;
    if (loaded == nullptr || !*loaded) {
      return m_journal->for_each_state(index, visit);
    }
    for (const auto &each : **loaded) {
      visit(access::copy_record(each));
    }
  };
  return results;
}

model::results sweep_steps::judged_results() {
  return with_verdicts(*m_journal, results_with_users_changes());
}

void sweep_steps::print_results() {
  if (!std::exchange(m_has_concluded, true)) {
    flush_users_output();
    note_exit_status(conclude(*m_journal, results_with_users_changes(), *m_reporter));
  }
}

} // namespace nvbench::app
