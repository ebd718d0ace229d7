#include <nvbench/sweep/execute.hpp>

#include <nvbench/device_manager.cuh>
#include <nvbench/gpu/own_range.hpp>
#include <nvbench/gpu/runtime.hpp>
#include <nvbench/measure/explain.hpp>
#include <nvbench/measure/leftover_error.hpp>
#include <nvbench/model/access.hpp>
#include <nvbench/model/criteria.hpp>
#include <nvbench/supervise/worker.hpp>
#include <nvbench/support/errors.hpp>
#include <nvbench/support/host.hpp>
#include <nvbench/sweep/fixtures.hpp>

#include <fmt/format.h>

#include <cxxabi.h>

#include <algorithm>

namespace nvbench::sweep {
namespace {

using detail::access;

struct executed_state {
  model::state_record record;
  /// The benchmark threw `stop_runner_loop`.
  bool stops_run = false;
  /// A CUDA error has left this process unable to use the device.
  bool ruined_context = false;
};

/// A benchmark on "every device" of a machine that has none.
bool lacks_device(const benchmark_base &benchmark, const model::planned_state &place) {
  return !benchmark.get_is_cpu_only() && !place.device && !access::data(benchmark).record.devices;
}

/// Returns whether the benchmark asked to stop the run.
bool call_benchmark(const detail::type_sweep &sweep, state &current, shared_set_up &set_up) {
  auto &data = access::data(current);
  try {
    measure::skip_unchanged_kernels(current);
    if (current.is_skipped()) {
      return false;
    }
    set_up.enter(current);
    sweep.functions[current.get_type_config_index()](sweep.callable, current);
    if (!current.is_skipped() && !data.has_executed) {
      data.fail("The benchmark returned without calling state.exec or state.skip.");
    }
    if (data.device && !current.is_skipped()) {
      measure::check_leftover_error(data, sweep.last_error, "after");
    }
  } catch (const stop_runner_loop &stop) {
    current.skip(stop.what());
    return true;
  } catch (const abi::__forced_unwind &) {
    throw; // Swallowing the end of a thread aborts the process.
  } catch (...) {
    data.fail(support::describe_current_exception());
  }
  return false;
}

executed_state execute_on_ready_device(const benchmark_base &benchmark, model::state_record blank,
                                       model::state_context context, shared_set_up &set_up,
                                       const model::planned_state *next) {
  const auto &sweep = access::data(benchmark).sweep;
  auto current = access::make_state(benchmark, std::move(blank));
  auto &data = access::data(current);
  data.context = std::move(context);
  executed_state executed;
  executed.stops_run = call_benchmark(sweep, current, set_up);
  if (data.device) {
    const auto health = gpu::check_device(data.device->get_id());
    if (health.error != cudaSuccess) {
      data.fail(fmt::format("The benchmark's work on the device failed: {}.",
                            gpu::describe(health.error)));
    }
    executed.ruined_context = health.is_ruined;
  }
  if (executed.ruined_context) {
    set_up.abandon();
  }
  set_up.leave(current, next);
  executed.record = access::take_record(current);
  return executed;
}

/// Runs the benchmark's function for the state that `blank` names. Whatever that throws becomes
/// the state's failure. `next` is the state after it, if there is one.
executed_state execute(const benchmark_base &benchmark, model::state_record blank,
                       model::state_context context, shared_set_up &set_up,
                       const model::planned_state *next) {
  try {
    if (lacks_device(benchmark, blank.place)) {
      throw std::runtime_error{fmt::format("The benchmark needs a GPU, but {}.",
                                           device_manager::get().get_absence_reason())};
    }
    if (blank.place.device) {
      device_info{*blank.place.device}.set_active();
      // What an earlier state or hook left behind is no fault of this state.
      static_cast<void>(measure::take_last_error(access::data(benchmark).sweep.last_error));
    }
  } catch (const std::runtime_error &error) {
    blank.outcome = model::status::failed;
    blank.reason = error.what();
    return {std::move(blank)};
  }
  return execute_on_ready_device(benchmark, std::move(blank), std::move(context), set_up, next);
}

constexpr const char *lost_input =
    "The program reads its input from a pipe, so it cannot go on in a fresh process.";

const model::planned_state *place_at(const supervise::journal &finished,
                                     const std::vector<model::planned_state> &plan,
                                     std::uint64_t index) {
  return index >= finished.round_size() ? nullptr
         : finished.is_first_round()    ? &plan.at(index)
                                        : &finished.get_round().visits[index].place;
}

/// This process's part of a sweep.
class visitor {
public:
  visitor(const option_parser::benchmark_vector &benchmarks,
          const std::vector<model::planned_state> &plan, supervise::journal &finished,
          const visit_policies &policies, const run_hooks &hooks)
      : m_benchmarks{benchmarks},
        m_plan{plan},
        m_finished{finished},
        m_policies{policies},
        m_hooks{hooks} {}

  std::string run() {
    auto why_stopped = supervise::has_read_lost_input() ? give_up(lost_input) : "";
    while (why_stopped.empty() && has_more_visits()) {
      why_stopped = change_process_if_needed();
      if (why_stopped.empty()) {
        why_stopped = visit_next();
      }
    }
    tear_down();
    return why_stopped;
  }

private:
  void tear_down() {
    m_benchmark_range.reset();
    supervise::end_states();
    supervise::watch_for_hangs(true);
    m_set_up.reset();
    supervise::watch_for_hangs(false);
  }

  bool has_more_visits() {
    // The states of the plan all need a record, if only of being skipped.
    const bool is_over =
        m_finished.is_round_over() || (m_stop_reason && !m_finished.is_first_round());
    if (is_over && !m_finished.is_whole()) {
      auto round = m_stop_reason ? model::visit_round{}
                                 : next_round(m_policies, m_finished, m_hooks.budget_used());
      if (round.visits.empty()) {
        m_finished.end_rounds();
      } else {
        m_finished.begin_round(std::move(round));
      }
    }
    return !m_finished.is_whole();
  }

  std::string give_up(const std::string &why) {
    give_up_round(m_finished, why);
    return why;
  }

  /// Returns only if this process is to go on, or to stop for the reason given.
  std::string change_process_if_needed() {
    if (m_has_ruined_context && !m_stop_reason) {
      if (!supervise::can_restart()) {
        return give_up(
            "The program lost its CUDA context to an error; only a new process can go on.");
      }
      supervise::ask_for_fresh_worker();
    }
    if (m_latest_benchmark && m_finished.place_in_round() == 0 &&
        m_finished.get_round().wants_fresh_process && m_hooks.can_start_afresh()) {
      tear_down();
      m_hooks.start_afresh();
    }
    return {};
  }

  [[nodiscard]] model::visit asked_at(const model::planned_state &place) const {
    if (!m_finished.is_first_round()) {
      return m_finished.next_visit();
    }
    model::visit first{place};
    for (const auto &each : m_policies) {
      if (each.adjust_first) {
        each.adjust_first(first);
      }
    }
    return first;
  }

  executed_state visit(const model::planned_state &place, model::state_context context) {
    const auto &run = m_finished.get_run();
    auto blank = blank_record(run, place);
    model::fill_in_criterion_params(blank.chosen);
    const gpu::own_range state_range{[&] { return model::short_description(run, place); }};
    const auto asked = asked_at(place);
    context.look_samples = asked.look_samples;
    context.host = support::embedding_host();
    context.progress = &supervise::this_process.shared->progress;
    supervise::watch_for_hangs(true);
    auto executed =
        execute(*m_benchmarks.at(place.benchmark), std::move(blank), std::move(context), *m_set_up,
                place_at(m_finished, m_plan, m_finished.place_in_round() + 1));
    supervise::watch_for_hangs(false);
    auto &record = executed.record;
    record.is_dropped = asked.look_samples != 0;
    if (asked.is_candidate) {
      skip_if_it_cannot_launch(record);
    }
    m_hooks.on_measured(record);
    return executed;
  }

  std::string visit_next() {
    const auto place = next_place(m_finished, m_plan);
    supervise::begin_state(place, m_finished.visit_count());
    if (std::exchange(m_latest_benchmark, place.benchmark) != place.benchmark) {
      m_benchmark_range.emplace(
          [&] { return m_finished.get_run().benchmarks[place.benchmark].name; });
    }
    auto context = m_hooks.on_start(place);

    auto executed = m_stop_reason ? executed_state{blank_record(m_finished.get_run(), place)}
                                  : visit(place, std::move(context));
    if (m_stop_reason) {
      executed.record.outcome = model::status::skipped;
      executed.record.reason = *m_stop_reason;
    }
    if (auto *host = support::embedding_host(); host != nullptr && host->is_interrupted()) {
      return "The program was interrupted.";
    }
    if (supervise::has_read_lost_input()) {
      return give_up(lost_input);
    }
    if (executed.stops_run) {
      m_stop_reason = "An earlier state stopped the run: " + executed.record.reason;
    }
    m_has_ruined_context = executed.ruined_context;
    m_finished.append(executed.record);
    return m_hooks.on_finish(executed.record) ? "" : "No output could be written.";
  }

  const option_parser::benchmark_vector &m_benchmarks;
  const std::vector<model::planned_state> &m_plan;
  supervise::journal &m_finished;
  const visit_policies &m_policies;
  const run_hooks &m_hooks;
  std::optional<shared_set_up> m_set_up{std::in_place};
  /// Unset until this process has made a visit.
  std::optional<std::uint32_t> m_latest_benchmark;
  std::optional<gpu::own_range> m_benchmark_range;
  std::optional<std::string> m_stop_reason;
  bool m_has_ruined_context = false;
};

} // namespace

model::state_record blank_record(const model::run_record &run, const model::planned_state &place) {
  model::state_record record;
  record.place = place;
  record.chosen = run.benchmarks.at(place.benchmark).chosen;
  return record;
}

const model::planned_state &next_place(const supervise::journal &finished,
                                       const std::vector<model::planned_state> &plan) {
  return *place_at(finished, plan, finished.place_in_round());
}

void give_up_round(supervise::journal &finished, const std::string &why) {
  if (finished.get_round().is_optional) {
    support::tell_user(why + " Its verdicts stand unconfirmed; --no-restart confirms them in one "
                             "process.");
    finished.end_rounds();
  }
}

std::string run_states(const option_parser::benchmark_vector &benchmarks,
                       const std::vector<model::planned_state> &plan, supervise::journal &finished,
                       const visit_policies &policies, const run_hooks &hooks) {
  return visitor{benchmarks, plan, finished, policies, hooks}.run();
}

} // namespace nvbench::sweep
