#pragma once

#include <nvbench/compare/comparison.hpp>
#include <nvbench/compare/run_readings.hpp>

#include <vector>

namespace nvbench::compare {

/// What both sides record of their machine and method, and record differently.
std::vector<difference> find_differences(const std::vector<run_readings> &reference,
                                         const std::vector<run_readings> &candidate);

} // namespace nvbench::compare
