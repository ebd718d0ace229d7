#pragma once

#include <nvbench/cli/options.hpp>
#include <nvbench/model/baseline_test.hpp>
#include <nvbench/model/run_record.hpp>
#include <nvbench/option_parser.cuh>

#include <string>
#include <vector>

namespace nvbench::app {

/// What `plan` needs of the file of `--baseline`, as bytes for the journal; none without that flag.
/// It tells the user what differs in the file, and throws `usage_error` if it has none of
/// the states of `benchmarks`.
std::string read_baseline(const cli::options &parsed,
                          const option_parser::benchmark_vector &benchmarks,
                          const model::run_record &run,
                          const std::vector<model::planned_state> &plan);

model::baseline_test test_against(const std::string &baseline, const cli::options &parsed);

} // namespace nvbench::app
