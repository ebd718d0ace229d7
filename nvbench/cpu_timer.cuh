#pragma once

#include <nvbench/types.cuh>

#include <ctime>

namespace nvbench {

/// Times host code on the monotonic clock. It does without <chrono>, which is slow to compile.
struct cpu_timer {
  void start() { clock_gettime(CLOCK_MONOTONIC, &m_start); }
  void stop() { clock_gettime(CLOCK_MONOTONIC, &m_stop); }
  /// Seconds from `start` to `stop`.
  [[nodiscard]] float64_t get_duration() const {
    return static_cast<float64_t>(m_stop.tv_sec - m_start.tv_sec) +
           static_cast<float64_t>(m_stop.tv_nsec - m_start.tv_nsec) / 1e9;
  }

private:
  std::timespec m_start{};
  std::timespec m_stop{};
};

} // namespace nvbench
