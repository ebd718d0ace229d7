#include <nvbench/stats/entropy_rule.hpp>

#include <nvbench/stats/moments.hpp>

#include <cmath>

namespace nvbench::stats {
namespace {

constexpr std::size_t max_history = 299;
constexpr double degrees_per_radian = 57.29577951308232;

double weighted_log(std::size_t count) {
  const auto weight = static_cast<double>(count);
  return count == 0 ? 0.0 : weight * std::log2(weight);
}

struct line_fit {
  double slope;
  double r2;
};

/// Least squares against the index, for two values or more. A level series fits perfectly.
line_fit fit_line(sample_view values) {
  const moments spread{values};
  if (spread.variance() == 0.0) {
    return {0.0, 1.0};
  }
  const auto count = static_cast<double>(values.size());
  const double middle = (count - 1.0) / 2.0;
  double covariance = 0.0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    covariance += (static_cast<double>(index) - middle) * (values[index] - spread.mean());
  }
  covariance /= count - 1.0;
  const double index_variance = count * (count + 1.0) / 12.0;
  const double slope = covariance / index_variance;
  return {slope, slope * covariance / spread.variance()};
}

} // namespace

entropy_rule::entropy_rule(double max_angle_degrees, double min_r2)
    : m_max_angle_degrees{max_angle_degrees}, m_min_r2{min_r2}, m_entropy_history{max_history} {}

void entropy_rule::add(double seconds) {
  ++m_count;
  const std::size_t occurrences = ++m_occurrences[seconds];
  m_weighted_log_sum += weighted_log(occurrences) - weighted_log(occurrences - 1);

  // Rounding error must not give a constant series an entropy that wobbles and fits no line.
  const bool is_constant = m_occurrences.size() == 1;
  const double bits = (weighted_log(m_count) - m_weighted_log_sum) / static_cast<double>(m_count);
  m_entropy_history.add(is_constant ? 0.0 : bits);
}

bool entropy_rule::is_met() const {
  if (m_count < 2 || m_count % 2 != 0) {
    return false;
  }
  const line_fit line = fit_line(m_entropy_history.view());
  return std::atan(line.slope) * degrees_per_radian <= m_max_angle_degrees && line.r2 >= m_min_r2;
}

} // namespace nvbench::stats
