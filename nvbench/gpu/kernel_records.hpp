// The records that the host and the framework's kernels share through mapped memory.
#pragma once

#include <cstdint>

namespace nvbench::gpu {

/// Each closing of the gate takes the next ticket, so the flags never need a reset.
struct gate_flags {
  std::uint64_t opened;  ///< Written by the host: gates with a ticket up to this one may pass.
  std::uint64_t expired; ///< Written by the device: the last ticket that ran into its time limit.
};

/// SM cycles counted over a window of the device's nanosecond timer.
struct clock_reading {
  std::uint64_t cycles;
  std::uint64_t nanoseconds;
};

} // namespace nvbench::gpu
