#pragma once

#include <nvbench/gpu/runtime.hpp>
#include <nvbench/measure/gpu_bench.hpp>
#include <nvbench/measure/preemption.hpp>
#include <nvbench/measure/user_launcher.hpp>
#include <nvbench/support/stopwatch.hpp>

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
    /// How often the launcher started its timer.
    int regions = 0;
  };

  isolated_timer(gpu_bench &bench, preemption_filter &preemption)
      : m_bench{bench}, m_preemption{preemption} {}

  /// Neither flushed nor gated, so that loading and compiling kernels cannot stall.
  reading warm_up();
  /// With `looks_beyond`, or after a sighting, it also looks for untimed work.
  reading take_sample(bool looks_beyond);
  /// A sample of any launcher that is only for comparing. If it `encloses`, its events hold the
  /// work of every stream between them, at a cost of their own.
  reading take_trial(user_launcher &launcher, bool encloses);

private:
  reading call(user_launcher &launcher, bool is_sample);
  reading watched_call(bool is_sample, bool looks_beyond);
  [[nodiscard]] bool is_ungated_sample() const { return m_is_sample && !m_bench.is_gated(); }
  void begin_region() override;
  double end_region() override;

  gpu_bench &m_bench;
  preemption_filter &m_preemption;
  bool m_is_sample = false;
  bool m_looks_beyond = false;
  bool m_encloses = false;
  std::optional<gpu::profiler_capture> m_capture;
  support::stopwatch m_host;
  support::stopwatch m_launcher;
  reading m_reading;
};

} // namespace nvbench::measure
