// When the default rule stops short of its precision, because more samples would not bring it.
#pragma once

#include <nvbench/measure/sampler.hpp>

namespace nvbench::measure {

/// Whether `hz` is well under the clock with which a series began.
bool is_fallen_clock(const std::vector<model::clock_run> &clocks, double hz);

class short_stop {
public:
  short_stop(const block_source &source, const sampling_rules &rules, const series &kept)
      : m_source{source}, m_rules{rules}, m_kept{kept} {}

  /// A power cap lowers the clock some 30 ms into a heavy load, and then keeps moving it. Samples
  /// from then on are of another quantity than the series so far.
  [[nodiscard]] bool has_clock_fallen(const block &next) const;

  /// The host's speed drifts by several percent, which waiting does not average away.
  [[nodiscard]] bool is_within_host_noise(double wall_seconds);

private:
  [[nodiscard]] bool has_default_rule() const;

  const block_source &m_source;
  const sampling_rules &m_rules;
  const series &m_kept;
  double m_next_look_seconds = 0;
};

} // namespace nvbench::measure
