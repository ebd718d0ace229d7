#pragma once

#include <nvbench/state.cuh>

#include <functional>

namespace nvbench::measure {

/// Runs the state's warm-up launches through `timed_launch`, which returns each one's time, and
/// skips the state if it is under the skip time. Returns whether to go on and measure.
bool warm_up(state &current, const std::function<double()> &timed_launch);

} // namespace nvbench::measure
