#include <nvbench/app/open_baseline.hpp>

#include <nvbench/app/sweep.hpp>
#include <nvbench/cli/refusal.hpp>
#include <nvbench/compare/baseline.hpp>
#include <nvbench/compare/differences.hpp>
#include <nvbench/model/suite_name.hpp>
#include <nvbench/report/escape.hpp>
#include <nvbench/report/json_reader.hpp>
#include <nvbench/run/plan.hpp>
#include <nvbench/run/system.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <set>

namespace nvbench::app {
namespace {

std::string program_name(const model::run_record &run) {
  if (const char *given = std::getenv(model::suite_program_variable)) {
    return given;
  }
  return run.args.empty() ? "" : std::filesystem::path{run.args.front()}.filename();
}

/// The plan under the names that `stored` has for its benchmarks, if that is a suite's result.
std::vector<compare::run_readings> plan_as_in(const model::run_record &stored,
                                              const model::run_record &run,
                                              const std::vector<model::planned_state> &plan) {
  std::set<std::string_view> names;
  for (const auto &benchmark : stored.benchmarks) {
    names.insert(benchmark.name);
  }
  const auto program = program_name(run);
  std::vector planned{compare::read_plan(run, plan)};
  for (auto &benchmark : planned.front().run.benchmarks) {
    if (auto in_suite = model::suite_name(program, benchmark.name);
        names.count(benchmark.name) == 0 && names.count(in_suite) != 0) {
      benchmark.name = std::move(in_suite);
    }
  }
  return planned;
}

/// A shard may be empty, or hold only new or skipped states, though its sweep is in the baseline.
bool matches_whole_sweep(const std::vector<compare::run_readings> &stored,
                         const option_parser::benchmark_vector &benchmarks, model::run_record run) {
  run.benchmarks = checked_records(benchmarks, {});
  const auto planned = plan_as_in(stored.front().run, run, run::make_plan(run.benchmarks));
  return compare::baseline{stored, planned}.matched_states() != 0;
}

} // namespace

std::string read_baseline(const cli::options &parsed,
                          const option_parser::benchmark_vector &benchmarks,
                          const model::run_record &run,
                          const std::vector<model::planned_state> &plan) {
  if (!parsed.baseline) {
    return {};
  }
  const auto &path = *parsed.baseline;
  const auto results = report::read_results(path);
  const std::vector stored{compare::read_run(path, results.view(), {})};
  const auto planned = plan_as_in(results.run, run, plan);
  const compare::baseline found{stored, planned};
  const bool is_excused = parsed.allows_empty && benchmarks.empty();
  if (found.matched_states() == 0 && !is_excused &&
      (parsed.shard.count == 1 || !matches_whole_sweep(stored, benchmarks, run))) {
    cli::refuse("The baseline {} has a time for none of the selected states; give a result of the "
                "same benchmarks and axes",
                cli::shown(path));
  }
  std::for_each(results.notes.begin(), results.notes.end(), run::tell_user);
  for (const auto &each : compare::find_differences(stored, planned)) {
    run::tell_user(report::one_line(fmt::format("{} differs: {} in the baseline, and {} now.",
                                                each.subject, each.reference, each.candidate)));
  }
  return found.to_bytes();
}

model::baseline_test test_against(const std::string &baseline, const cli::options &parsed) {
  if (baseline.empty()) {
    return {};
  }
  const auto stored = std::make_shared<const compare::baseline>(
      baseline, parsed.baseline_threshold.value_or(compare::default_threshold));
  return {[stored](std::uint64_t position) {
            return [stored, position](stats::sample_view seconds, const auto &clocks) {
              return stored->is_undecided(position, seconds, clocks);
            };
          },
          [stored](std::uint64_t position, model::state_record &state) {
            stored->annotate(position, state);
          }};
}

} // namespace nvbench::app
