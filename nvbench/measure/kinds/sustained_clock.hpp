#pragma once

#include <nvbench/measure/sm_clock.hpp>

namespace nvbench::measure {

/// Follows the clock under back-to-back launches. If their load pulls it down, it has the batches
/// set aside until it has settled, so that their mean is the time in a long loop.
class sustained_clock {
public:
  /// `time_limit` is that of the whole measurement.
  sustained_clock(sm_clock &clock, double time_limit) : m_clock{clock}, m_time_limit{time_limit} {}

  /// Rejects `taken`, which has its clock, if it is not at the sustained one.
  void judge(block &taken);

  [[nodiscard]] bool has_fallen() const { return m_stage != stage::warm; }
  /// How long kept batches must run once it has: the longer it swung, the longer the stretch that
  /// averages over its swings.
  [[nodiscard]] double least_seconds() const { return m_settling.total_seconds() / 2; }

private:
  enum class stage : std::uint8_t { warm, settling, settled };

  void start_settling(block &taken);

  sm_clock &m_clock;
  double m_time_limit;
  stage m_stage = stage::warm;
  double m_warm_seconds = 0;
  clock_steadiness m_settling;
  /// 0 for a clock that kept swinging, at which no reading is out of place.
  double m_settled_hz = 0;
  int m_changes = 0;
};

} // namespace nvbench::measure
