// The SM clock: raising it before a measurement, and keeping isolated samples at that one speed.
#pragma once

#include <nvbench/gpu/device_rig.hpp>
#include <nvbench/measure/sampler.hpp>
#include <nvbench/model/access.hpp>
#include <nvbench/model/clock_rises.hpp>

namespace nvbench::measure {

using model::is_below;

/// Tells for how long readings of the clock have agreed.
class clock_steadiness {
public:
  /// Adds a reading that ended a stretch of `seconds`.
  void add(double hz, double seconds);

  [[nodiscard]] double steady_seconds() const { return m_steady_seconds; }
  [[nodiscard]] double total_seconds() const { return m_total_seconds; }

private:
  double m_level_hz = 0;
  double m_steady_seconds = 0;
  double m_total_seconds = 0;
};

/// One state's view of its device's clock.
class sm_clock {
public:
  sm_clock(detail::state_data &data, const model::settings &chosen, gpu::device_rig &rig,
           cudaStream_t stream);

  /// Queues a reading, opens the gate, waits, and returns the clock in Hz.
  double read();
  [[nodiscard]] double last_hz() const { return m_last_hz; }
  [[nodiscard]] double warm_hz() const { return m_rig.learned.warm_clock_hz; }
  [[nodiscard]] bool is_throttled(double hz) const { return hz < m_throttle_hz; }

  /// Waits until the clock has risen from idle, or from where an earlier load has pushed it: fast
  /// sampling would otherwise end before that. A clock that stays lower becomes the warm one.
  void warm();
  /// If `hz` is above the warm clock, makes it the warm one and returns true.
  bool note_rise(double hz);

  /// The clock has fallen after `load_seconds` of back-to-back launches.
  void note_cap(double load_seconds);

  /// Takes isolated samples from `source`, all at the warm clock if that can be had.
  series sample_at_warm_clock(block_source &source, const sampling_rules &rules);

private:
  class guard;

  /// Keeps one thread busy: that draws little power, but does not let the clock idle.
  double rest(double seconds);
  [[nodiscard]] double top_hz() const;

  detail::state_data &m_data;
  const model::settings &m_chosen;
  gpu::device_rig &m_rig;
  cudaStream_t m_stream;
  double m_throttle_hz;
  double m_last_hz = 0;
};

} // namespace nvbench::measure
