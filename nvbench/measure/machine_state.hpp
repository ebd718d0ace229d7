// The condition of the GPU when a state was timed.
#pragma once

#include <nvbench/gpu/nvml.hpp>
#include <nvbench/model/access.hpp>

#include <string>

namespace nvbench::measure {

/// Null if NVML cannot reach the device.
const gpu::nvml_device *nvml_of(const device_info &device);

/// Why the device's condition cannot be read, as a clause; empty if it can.
const std::string &machine_state_obstacle(const device_info &device);

/// Adds hidden summaries, and a warning for whatever makes the times doubtful. Call it as soon as
/// the last timed launch has ended, before the clock falls.
void record_machine_state(detail::state_data &data);

} // namespace nvbench::measure
