#pragma once

#include <nvbench/gpu/runtime.hpp>
#include <nvbench/measure/gpu_bench.hpp>
#include <nvbench/measure/stopwatch.hpp>
#include <nvbench/measure/user_launcher.hpp>

namespace nvbench::measure {

/// Times one call of the launcher on an otherwise idle stream, by events and on the host.
class isolated_timer final : public checked_timer {
public:
  struct reading {
    double device_seconds = 0;
    /// From the launch until the host saw it complete.
    double host_seconds = 0;
    /// The part of that which the launcher itself took.
    double launcher_seconds = 0;
    bool has_stalled = false;
  };

  explicit isolated_timer(gpu_bench &bench) : m_bench{bench} {}

  /// Neither flushed nor gated, so that loading and compiling kernels cannot stall.
  reading warm_up();
  reading take_sample();

private:
  reading call(bool is_sample);
  void begin_region() override;
  double end_region() override;

  gpu_bench &m_bench;
  bool m_is_sample = false;
  std::optional<gpu::profiler_capture> m_capture;
  stopwatch m_host;
  stopwatch m_launcher;
  reading m_reading;
};

} // namespace nvbench::measure
