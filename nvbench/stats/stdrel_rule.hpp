#pragma once

#include <nvbench/stats/moments.hpp>
#include <nvbench/stats/recent_values.hpp>

namespace nvbench::stats {

/// Met once the samples sum to more than `min_time` seconds, and their noise (stdev / mean) is
/// under `max_noise_fraction` or has settled.
class stdrel_rule {
public:
  stdrel_rule(double min_time, double max_noise_fraction);

  void add(double seconds);
  [[nodiscard]] bool is_met() const;

private:
  [[nodiscard]] bool has_enough_time() const;
  [[nodiscard]] bool has_noise_settled() const;

  double m_min_time;
  double m_max_noise;
  moments m_moments;
  recent_values m_noise_history;
};

} // namespace nvbench::stats
