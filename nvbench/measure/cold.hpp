#pragma once

#include <nvbench/measure/gpu_bench.hpp>
#include <nvbench/state.cuh>

namespace nvbench::measure {

inline constexpr const char *nothing_ran_warning =
    "Nothing seems to have run on the timed stream. Launch on launch.get_stream(), or give your "
    "own stream to state.set_cuda_stream.";

/// Warms up, then times isolated launches. The state may come out skipped.
void measure_cold(state &current, gpu_bench &bench);

} // namespace nvbench::measure
