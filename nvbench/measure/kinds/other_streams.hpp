#pragma once

#include <nvbench/measure/gpu_bench.hpp>

namespace nvbench::measure {

/// Finds work on other streams that the cold samples `seconds` lack, by timing a few more calls
/// with and without every stream enclosed. Work that started before the gate opened is gated from
/// now on, and true says to take the samples again. Throws for work that ends too late.
bool widen_gate_if_needed(detail::state_data &data, gpu_bench &bench,
                          const std::vector<double> &seconds, double launcher_seconds);

} // namespace nvbench::measure
