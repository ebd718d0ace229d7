#pragma once

#include <nvbench/stats/sample_view.hpp>

#include <cmath>
#include <cstddef>

namespace nvbench::stats {

/// Count, mean and spread of a growing series. It sums deviations from the running mean, because
/// sums of raw squares cancel when the noise is small.
class moments {
public:
  moments() = default;
  explicit moments(sample_view samples) {
    for (const double sample : samples) {
      add(sample);
    }
  }

  void add(double sample) {
    ++m_count;
    const double deviation = sample - m_mean;
    m_mean += deviation / static_cast<double>(m_count);
    m_squared_deviations += deviation * (sample - m_mean);
  }

  [[nodiscard]] std::size_t count() const { return m_count; }
  [[nodiscard]] double mean() const { return m_mean; }
  [[nodiscard]] double sum() const { return m_mean * static_cast<double>(m_count); }

  /// The sample variance; 0 for fewer than two samples.
  [[nodiscard]] double variance() const {
    return m_count < 2 ? 0.0 : m_squared_deviations / static_cast<double>(m_count - 1);
  }
  [[nodiscard]] double stdev() const { return std::sqrt(variance()); }

  /// stdev / |mean|; 0 for a constant series, even one of zeros.
  [[nodiscard]] double noise() const {
    return variance() == 0.0 ? 0.0 : stdev() / std::abs(m_mean);
  }

private:
  std::size_t m_count{0};
  double m_mean{0.0};
  double m_squared_deviations{0.0};
};

} // namespace nvbench::stats
