#pragma once

#include <nvbench/measure/gpu_bench.hpp>
#include <nvbench/state.cuh>

namespace nvbench::measure {

/// Times back-to-back launches on a hot cache. `cold_seconds` gives the first guess at their
/// number.
void measure_batch(state &current, gpu_bench &bench, double cold_seconds);

} // namespace nvbench::measure
