// Takes the CPU's clock out of a comparison, as far as the runs show that the time follows it. GPU
// runs stay as they are, since a kernel sets its own clock by the power that it draws.
#pragma once

#include <nvbench/compare/measured_mean.hpp>
#include <nvbench/stats/mean_estimate.hpp>

namespace nvbench::compare {

/// The other functions need this to hold.
bool have_cpu_clocks(const measured_means &reference, const measured_means &candidate);

/// The power of the clock that one side's speed follows: 1 for code that only computes, and 0 for
/// code that only waits. It lies outside the interval with the chance `risk`.
stats::interval clock_slope(const measured_means &runs, double risk);

/// The runs as they would be at a clock of 1 Hz, so that a slope of 1 counts their cycles. What is
/// left in `clock_hz` is the part of the clock that they may or may not follow.
measured_means at_equal_clocks(measured_means runs, stats::interval slope);

} // namespace nvbench::compare
