#include <nvbench/stats/interval.hpp>

#include <nvbench/stats/student_t.hpp>

namespace nvbench::stats {

double half_width(const mean_estimate &estimate) {
  constexpr double upper_end_of_95_percent = 0.975;
  return student_t_quantile(upper_end_of_95_percent, estimate.degrees_of_freedom) *
         estimate.standard_error;
}

std::optional<interval> mean_interval(sample_view samples) {
  const std::optional<mean_estimate> estimate = estimate_mean(samples);
  if (!estimate) {
    return std::nullopt;
  }
  const double reach = half_width(*estimate);
  return interval{estimate->mean - reach, estimate->mean + reach};
}

} // namespace nvbench::stats
