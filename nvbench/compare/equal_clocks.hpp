// Takes the CPU's clock out of a comparison, as far as the runs show that the time follows it. GPU
// runs stay as they are, since a kernel sets its own clock by the power that it draws.
#pragma once

#include <nvbench/compare/measured_mean.hpp>

namespace nvbench::compare {

/// The other functions need this to hold.
bool have_cpu_clocks(const measured_means &reference, const measured_means &candidate);

/// Scales the runs to one clock, and errs with at most the chance `risk`. What is
/// left in `clock_hz` is the part of the clock that the time may or may not follow.
void bring_to_equal_clocks(measured_means &reference, measured_means &candidate, double risk);

/// The runs with their values counted in the CPU's cycles.
measured_means counted_in_cycles(measured_means runs);

} // namespace nvbench::compare
