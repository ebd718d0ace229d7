#pragma once

#include <nvbench/report/read_state.hpp>
#include <nvbench/report/stored_results.hpp>

#include <vector>

namespace nvbench::report {

/// Appends the benchmark `stored` to `results`, with `states` placed on its axes and devices.
void read_benchmark(json_node stored, std::vector<unplaced_state> states, stored_results &results);

} // namespace nvbench::report
