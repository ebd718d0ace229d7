#pragma once

#include <nvbench/measure/gpu_bench.hpp>
#include <nvbench/state.cuh>

namespace nvbench::measure {

/// Warms up, then times isolated launches. The state may come out skipped.
void measure_cold(state &current, gpu_bench &bench);

} // namespace nvbench::measure
