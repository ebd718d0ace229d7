// The floor: what an empty kernel reads when it is timed as a result was.
#pragma once

#include <nvbench/measure/gpu_bench.hpp>
#include <nvbench/model/access.hpp>

namespace nvbench::measure {

/// Adds the floor of a cold, batch or graph measurement, and a warning if its mean lies near that.
/// Each floor is measured once for each device.
void add_floor(detail::state_data &data, gpu_bench &bench, const model::measurement_record &taken);

/// Whether cold samples with that mean had no work between their events.
bool timed_nothing(gpu_bench &bench, double mean);

} // namespace nvbench::measure
