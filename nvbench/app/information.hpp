#pragma once

#include <nvbench/cli/options.hpp>
#include <nvbench/option_parser.cuh>

namespace nvbench::app {

/// Prints the help, the version or a listing. It runs nothing and touches no output file.
void print_information(const cli::options &parsed,
                       const option_parser::benchmark_vector &benchmarks);

} // namespace nvbench::app
