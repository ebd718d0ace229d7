#include <nvbench/run/run_states.hpp>

#include <nvbench/gpu/own_range.hpp>
#include <nvbench/measure/progress.hpp>
#include <nvbench/model/criteria.hpp>
#include <nvbench/model/host.hpp>
#include <nvbench/run/execute.hpp>
#include <nvbench/run/recovery.hpp>

namespace nvbench::run {

model::state_record blank_record(const model::run_record &run, const model::planned_state &place) {
  model::state_record record;
  record.place = place;
  record.chosen = run.benchmarks.at(place.benchmark).chosen;
  return record;
}

std::string run_states(const option_parser::benchmark_vector &benchmarks,
                       const std::vector<model::planned_state> &plan, journal &finished,
                       const run_observer &observer, const model::baseline_test &baseline) {
  std::optional<std::string> stop_reason;
  shared_set_up set_up;
  std::optional<gpu::own_range> benchmark_range;
  for (auto position = finished.get_counts().total(); position < plan.size(); ++position) {
    const auto &place = plan[position];
    if (!benchmark_range || place.benchmark != plan[position - 1].benchmark) {
      benchmark_range.emplace([&] { return finished.get_run().benchmarks[place.benchmark].name; });
    }
    observer.on_start(place, position);

    executed_state executed{blank_record(finished.get_run(), place)};
    if (stop_reason) {
      executed.record.outcome = model::status::skipped;
      executed.record.reason = *stop_reason;
    } else {
      auto &chosen = executed.record.chosen;
      chosen.criterion_parameters = model::resolve_criterion_params(chosen);
      const gpu::own_range state_range{
          [&] { return model::short_description(finished.get_run(), place); }};
      measure::note_progress();
      recovery::begin_state(place, position);
      executed = execute(*benchmarks.at(place.benchmark), std::move(executed.record),
                         baseline.for_state ? baseline.for_state(position) : nullptr, set_up,
                         position + 1 < plan.size() ? &plan[position + 1] : nullptr);
      recovery::end_state();
      if (baseline.annotate) {
        baseline.annotate(position, executed.record);
      }
    }
    if (auto *host = model::embedding_host(); host != nullptr && host->is_interrupted()) {
      return "The program was interrupted.";
    }
    if (executed.stops_run) {
      stop_reason = "An earlier state stopped the run: " + executed.record.reason;
    }

    finished.append(executed.record);
    if (!observer.on_finish(executed.record)) {
      return "No output could be written.";
    }
    if (executed.ruined_context && !stop_reason && position + 1 < plan.size()) {
      if (!recovery::is_available()) {
        return "The program lost its CUDA context to an error; only a new process can go on.";
      }
      recovery::leave(recovery::cause::ruined_context);
    }
  }
  return {};
}

} // namespace nvbench::run
