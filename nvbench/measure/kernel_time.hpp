#pragma once

#include <nvbench/measure/gpu_bench.hpp>
#include <nvbench/state.cuh>

namespace nvbench::measure {

/// Takes cold samples again, timed by the device's own record of its work instead of by events.
void measure_kernel_time(state &current, gpu_bench &bench);

} // namespace nvbench::measure
