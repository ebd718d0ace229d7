// The floor: what an empty kernel reads when it is timed as a result was.
#pragma once

#include <nvbench/measure/gpu_bench.hpp>
#include <nvbench/model/access.hpp>

namespace nvbench::measure {

/// Adds the floor of a cold, batch or graph measurement, and a warning if its mean lies near that.
/// Each floor is measured once for each device.
void add_floor(detail::state_data &data, gpu_bench &bench, const model::measurement_record &taken);

/// Adds how many launches fit in both the host's and the device's time for one call, which tells a
/// comparison how far processes may differ. The gated floor must have been added.
void add_launch_estimate(detail::state_data &data, const gpu_bench &bench, double launcher_seconds,
                         double mean);

/// Whether cold samples with that mean had no work between their events.
bool timed_nothing(gpu_bench &bench, double mean);

} // namespace nvbench::measure
