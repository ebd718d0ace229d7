#pragma once

#include <nvbench/types.cuh>

#include <chrono>

namespace nvbench {

/// Times host code on the monotonic clock.
struct cpu_timer {
  void start() { m_start = std::chrono::steady_clock::now(); }
  void stop() { m_stop = std::chrono::steady_clock::now(); }
  /// Seconds from `start` to `stop`.
  [[nodiscard]] float64_t get_duration() const {
    return std::chrono::duration<float64_t>{m_stop - m_start}.count();
  }

private:
  std::chrono::steady_clock::time_point m_start;
  std::chrono::steady_clock::time_point m_stop;
};

} // namespace nvbench
