#include <nvbench/tool/command.hpp>

#include <nvbench/app/exit_status.hpp>
#include <nvbench/cli/refusal.hpp>
#include <nvbench/cli/shell_words.hpp>
#include <nvbench/cli/text.hpp>
#include <nvbench/compare/causes.hpp>
#include <nvbench/compare/compare_runs.hpp>
#include <nvbench/compare/ruling.hpp>
#include <nvbench/model/outside_round.hpp>
#include <nvbench/results/read.hpp>
#include <nvbench/results/stored_results.hpp>
#include <nvbench/support/scratch_folder.hpp>
#include <nvbench/support/stopwatch.hpp>
#include <nvbench/support/system.hpp>
#include <nvbench/tool/comparison_report.hpp>
#include <nvbench/tool/process.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <iterator>
#include <random>
#include <string>
#include <vector>

namespace nvbench::tool {
namespace {

/// What has a blank and names no file, as `python bench.py`, is for the shell.
bool is_shell_command(const std::string &program) {
  std::error_code ignored;
  return cli::contains(program, " ") && !std::filesystem::exists(program, ignored);
}

std::string key_of(const compare::state_in_run &where) {
  const auto &place = where.state->place;
  return model::configuration_key(where.run->run.benchmarks.at(place.benchmark),
                                  place.configuration);
}

model::outside_round round_of(const std::vector<compare::state_in_run> &states) {
  model::outside_round round;
  std::transform(states.begin(), states.end(), std::inserter(round, round.end()), key_of);
  return round;
}

bool has_kept_to(const model::outside_round &round, const compare::run_digest &run) {
  std::vector<compare::state_in_run> visited;
  visited.reserve(run.states.size());
  for (const auto &each : run.states) {
    visited.push_back({&run, &each});
  }
  return round.empty() || round_of(visited) == round;
}

/// While it lives, an interrupt ends the running program instead of this one.
class program_runner {
public:
  explicit program_runner(double budget_seconds) : m_budget_seconds{budget_seconds} {}

  /// For the runs that follow.
  void ask_for(const model::outside_round &round) const {
    model::hand_on(round, m_folder.path() / "round");
  }

  /// Throws `program_failure` or `run_cut_short`. The program has ended by then.
  results::stored_results run(const std::string &program, const std::vector<std::string> &args);

private:
  process_starter m_starter;
  double m_budget_seconds;
  support::stopwatch m_watch;
  support::scratch_folder m_folder;
};

results::stored_results program_runner::run(const std::string &program,
                                            const std::vector<std::string> &args) {
  const auto folder = m_folder.path() / "run";
  std::filesystem::remove_all(folder);
  std::filesystem::create_directory(folder);
  const std::string result = folder / "result.json";
  const std::string log = folder / "stderr";

  // NVBench keeps its samples only with this flag.
  std::vector<std::string> command{program, "--jsonbin", result};
  if (is_shell_command(program)) {
    command.insert(command.begin(), {"/bin/sh", "-c", program + R"( "$@")"});
  }
  command.insert(command.end(), args.begin(), args.end());
  const int status = wait_for(m_starter, m_starter.spawn(std::move(command), "/dev/null", log),
                              m_budget_seconds - m_watch.seconds());

  const int code = WEXITSTATUS(status);
  const bool has_result = std::filesystem::exists(result);
  if (WIFSIGNALED(status) ||
      (code != 0 && !(code == app::exit_status::state_failed && has_result))) {
    fail_program(program, describe_ending(status), last_words(log));
  }
  if (!has_result) {
    fail_program(program, "wrote no result; it must be a benchmark that takes --jsonbin", "");
  }
  try {
    auto stored = results::read_results(result);
    if (!stored.partial_reason.empty()) {
      fail_program(program, "did not finish", stored.partial_reason);
    }
    return stored;
  } catch (const support::usage_error &error) {
    fail_program(program, "wrote a result that cannot be read", error.what());
  }
}

struct ab_limits {
  std::int64_t rounds = 20;
  double seconds = 3600;
  std::int64_t seed = std::random_device{}();
};

cli::flag_group limit_flags(ab_limits &limits) {
  return {"Rounds",
          {{{"--max-rounds"},
            "COUNT",
            fmt::format("Stop after this many rounds; a verdict takes at least {}. Default: {}.",
                        compare::min_rounds, limits.rounds),
            cli::stores_number<std::int64_t>(limits.rounds, model::unit::positive_count)},
           {{"--max-time"},
            "SECONDS",
            fmt::format("Stop after this long, even within a round. Default: {}.", limits.seconds),
            cli::stores_number<double>(limits.seconds, model::unit::positive_seconds)},
           {{"--seed"},
            "NUMBER",
            "Repeat an earlier order of runs. Default: a random one, which is reported.",
            cli::stores_number<std::int64_t>(limits.seed, model::unit::count)}}};
}

struct ab_request {
  /// The old one first.
  std::vector<std::string> programs;
  std::vector<std::string> args;
  model::comparison_request judging;
};

/// The runs of two programs, the old one first, and what they show so far.
class experiment {
public:
  experiment(const ab_request &given, const ab_limits &limits)
      : m_given{given},
        m_runner{limits.seconds},
        m_order{static_cast<std::uint64_t>(limits.seed)} {}

  [[nodiscard]] std::int64_t rounds() const { return m_rounds; }
  [[nodiscard]] std::size_t undecided() const { return m_undecided; }
  [[nodiscard]] const compare::comparison &result() const { return m_compared.result; }

  /// If it throws, the earlier rounds stand.
  void add_round() {
    if (!m_may_narrow || !run_round(m_wanted)) {
      // Both must run the same states, since what ran before a state can change its time.
      m_may_narrow = false;
      run_round({});
    }
    ++m_rounds;
    compare_runs();
  }

  /// Call before the first round. Returns whether any state is left to measure.
  bool narrow_to_changed() {
    try {
      trace();
    } catch (const program_failure &failure) {
      support::tell_user(
          fmt::format("Every state is measured, since tracing failed. {}", failure.what()));
      return true;
    }
    m_wanted = round_of(compare::changed_states(m_traces[0], m_traces[1]));
    return !m_wanted.empty();
  }

  /// Call after the last round. Adds the causes of changes, and the states that were left out.
  void explain() {
    const auto needs_cause = [](const compare::located_state &each) {
      return !each.table->device.empty() && each.state->judged.outcome != compare::verdict::same;
    };
    const auto states = compare::worst_first(result());
    try {
      if (m_traces[1].empty() && std::any_of(states.begin(), states.end(), needs_cause)) {
        trace();
      }
    } catch (const program_failure &) {
      return; // An older program cannot trace, and its verdicts stand without causes.
    } catch (const run_cut_short &) {
      return;
    }
    // They make no whole round, so they add no times.
    for (std::size_t side = 0; side < m_runs.size(); ++side) {
      m_runs[side].insert(m_runs[side].end(), m_traces[side].begin(), m_traces[side].end());
    }
    compare_runs();
  }

private:
  void compare_runs() {
    m_compared =
        compare::compare_runs(m_runs[0], m_runs[1], m_given.judging, compare::design::interleaved);
    m_undecided = 0;
    m_wanted.clear();
    for (const auto &state : m_compared.judged) {
      if (compare::wants_more_data(state.judged)) {
        ++m_undecided;
        m_wanted.insert(key_of(state.candidate.front()));
      }
    }
  }

  void trace() {
    auto args = m_given.args;
    args.insert(args.begin(), "--trace-only");
    m_runner.ask_for({});
    const auto traced = [&](const std::string &program) {
      return std::vector{compare::digest_run(program, m_runner.run(program, args).view(),
                                             m_given.judging.compared)};
    };
    m_traces = {traced(m_given.programs[0]), traced(m_given.programs[1])};
  }

  /// ABBA or BAAB cancels a steady drift, and choosing between them at random makes noise of the
  /// rest. Returns false, with nothing added, if a program runs other states than are `wanted`.
  bool run_round(const model::outside_round &wanted) {
    m_runner.ask_for(wanted);
    const std::size_t outer = m_order() % 2;
    std::vector<std::pair<std::size_t, compare::run_digest>> round;
    for (const auto side : {outer, 1 - outer, 1 - outer, outer}) {
      const auto &program = m_given.programs[side];
      round.emplace_back(side,
                         compare::digest_run(program, m_runner.run(program, m_given.args).view(),
                                             m_given.judging.compared));
      if (!has_kept_to(wanted, round.back().second)) {
        return false;
      }
    }
    for (auto &[side, run] : round) {
      m_runs[side].push_back(std::move(run));
    }
    return true;
  }

  ab_request m_given;
  program_runner m_runner;
  std::mt19937_64 m_order;
  std::array<std::vector<compare::run_digest>, 2> m_runs;
  std::array<std::vector<compare::run_digest>, 2> m_traces;
  compare::compared_runs m_compared;
  /// What the next round is to visit; empty for every state.
  model::outside_round m_wanted;
  std::size_t m_undecided = 0;
  std::int64_t m_rounds = 0;
  bool m_may_narrow = true;
};

struct ending {
  /// A sentence; empty if nothing was left to decide.
  std::string cause;
  /// Set if the ending was a fault or an interrupt.
  std::optional<int> status;
};

ending run_rounds(experiment &rounds, const ab_limits &limits, bool is_only_changed,
                  bool shows_progress) {
  try {
    if (is_only_changed && !rounds.narrow_to_changed()) {
      return {};
    }
    do {
      if (rounds.rounds() == limits.rounds) {
        return {"The limit of --max-rounds was reached.", std::nullopt};
      }
      rounds.add_round();
      if (shows_progress) {
        support::tell_user(
            fmt::format("Round {}: {} undecided.", rounds.rounds(), rounds.undecided()));
      }
    } while (rounds.undecided() != 0);
  } catch (const run_cut_short &cut) {
    if (cut.signal != 0) {
      return {"The comparison was interrupted.", app::exit_status::signalled(cut.signal)};
    }
    return {"The limit of --max-time was reached.", std::nullopt};
  } catch (const program_failure &failure) {
    return {failure.what(), app::exit_status::state_failed};
  }
  return {};
}

} // namespace

int ab(const invocation &call) {
  comparison_report outputs;
  ab_limits limits;
  model::comparison_request judging;
  auto comparing = cli::judging_flags(judging, "--");
  cli::add_only_changed_flags(comparing, judging);
  const auto [own, args] = split_at_dashes(call);
  const auto programs = read_arguments(
      own, {"OLD_PROGRAM NEW_PROGRAM [OPTIONS] [-- ARGS]",
            "Runs two builds of a benchmark with ARGS, in rounds of four fresh processes in a "
            "random\norder, until each state has a verdict. The exit status is 2 if a program or "
            "a state failed,\nor a state is missing or much slower but could not be judged. "
            "Otherwise it "
            "is 3 if a state\nis SLOW. A program is a path, or a shell's command such as 'python "
            "bench.py'.\n",
            {limit_flags(limits), comparing, outputs.output_flags()}});
  if (!programs) {
    return app::exit_status::success;
  }
  if (programs->size() != 2) {
    cli::refuse(
        "{} needs two programs, or two commands in quotes; put the arguments of both after --",
        call.name);
  }
  if (limits.rounds < static_cast<std::int64_t>(compare::min_rounds)) {
    cli::refuse("A verdict takes at least {} rounds; raise --max-rounds", compare::min_rounds);
  }
  for (const auto *flag : {"--repetitions", "--runs", "--race"}) {
    if (has_flag(args, flag)) {
      cli::refuse("{} repeats each state itself, in fresh processes; leave out {}", call.name,
                  flag);
    }
  }
  if (has_flag(args, "--baseline")) {
    cli::refuse("{} judges the new program against the old one; leave out --baseline", call.name);
  }
  auto inputs = *programs;
  for (const auto &each : *programs) {
    if (is_shell_command(each)) {
      const auto words = cli::read_shell_line(each).words;
      inputs.insert(inputs.end(), words.begin(), words.end());
    } else {
      check_program(each);
    }
  }
  outputs.check_outputs(inputs);

  const ab_request given{*programs, args, judging};
  experiment rounds{given, limits};
  const auto ended = run_rounds(rounds, limits, judging.measured != model::measured_states::all,
                                isatty(STDERR_FILENO) != 0);
  if (rounds.rounds() == 0 && !ended.cause.empty()) {
    support::tell_user(ended.cause + " No round was finished.");
    return ended.status.value_or(app::exit_status::usage_or_output);
  }
  if (!ended.status || judging.measured != model::measured_states::all) {
    rounds.explain();
  }
  auto result = rounds.result();
  comparison_report::check_overlap(result, judging.compared);
  result.is_partial = ended.status.has_value();
  result.notes.push_back(
      fmt::format("Rounds: {}, in the order of --seed {}.", rounds.rounds(), limits.seed));
  if (!ended.cause.empty()) {
    result.notes.push_back(ended.cause);
  }
  if (ended.status) {
    support::tell_user(ended.cause);
  }
  const int status = outputs.write(result);
  return ended.status.value_or(status);
}

} // namespace nvbench::tool
