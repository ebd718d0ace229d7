#pragma once

#include <nvbench/measure/user_launcher.hpp>
#include <nvbench/state.cuh>

namespace nvbench::measure {

/// Times single calls on the host's clock. It makes no CUDA call.
void measure_cpu_only(state &current, user_launcher &launcher);

} // namespace nvbench::measure
