#pragma once

#include <nvbench/stats/sample_view.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace nvbench::stats {

/// Count, mean and spread of a growing series. It sums offsets from the first sample, because sums
/// of raw squares cancel when the noise is small. A constant series comes out exact.
class moments {
public:
  moments() = default;
  explicit moments(sample_view samples) {
    for (const double sample : samples) {
      add(sample);
    }
  }

  void add(double sample) {
    if (m_count++ == 0) {
      m_origin = sample;
    }
    const double offset = sample - m_origin;
    m_offsets += offset;
    m_squared_offsets += offset * offset;
  }

  [[nodiscard]] std::size_t count() const { return m_count; }
  [[nodiscard]] double sum() const { return m_origin * weight() + m_offsets; }

  /// 0 for no samples.
  [[nodiscard]] double mean() const { return m_count == 0 ? 0.0 : m_origin + m_offsets / weight(); }

  /// The sample variance; 0 for fewer than two samples.
  [[nodiscard]] double variance() const {
    if (m_count < 2) {
      return 0.0;
    }
    return std::max(m_squared_offsets - m_offsets * m_offsets / weight(), 0.0) / (weight() - 1.0);
  }
  [[nodiscard]] double stdev() const { return std::sqrt(variance()); }

  /// stdev / |mean|; 0 for a constant series, even one of zeros.
  [[nodiscard]] double noise() const {
    return variance() == 0.0 ? 0.0 : stdev() / std::abs(mean());
  }

private:
  [[nodiscard]] double weight() const { return static_cast<double>(m_count); }

  std::size_t m_count{0};
  double m_origin{0.0};
  double m_offsets{0.0};
  double m_squared_offsets{0.0};
};

} // namespace nvbench::stats
