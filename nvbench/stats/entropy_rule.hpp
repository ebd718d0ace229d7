#pragma once

#include <nvbench/stats/recent_values.hpp>

#include <cstddef>
#include <unordered_map>

namespace nvbench::stats {

/// Met once new samples bring little news: a line through the recent values of the series' running
/// Shannon entropy (bits, against sample number) rises by at most `max_angle_degrees`, and fits
/// with an R squared of at least `min_r2`.
class entropy_rule {
public:
  entropy_rule(double max_angle_degrees, double min_r2);

  void add(double seconds);
  [[nodiscard]] bool is_met() const;

private:
  double m_max_angle_degrees;
  double m_min_r2;
  std::size_t m_count{0};
  std::unordered_map<double, std::size_t> m_occurrences;
  /// The sum of k log2 k over the distinct values' counts, from which the entropy follows.
  double m_weighted_log_sum{0.0};
  recent_values m_entropy_history;
};

} // namespace nvbench::stats
