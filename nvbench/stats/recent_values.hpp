#pragma once

#include <nvbench/stats/sample_view.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace nvbench::stats {

/// The last `capacity` values of a series, oldest first.
class recent_values {
public:
  explicit recent_values(std::size_t capacity) : m_capacity{capacity} {}

  void add(double value) {
    // Dropping old values in bulk keeps the rest contiguous at a constant cost for each.
    if (m_values.size() == 2 * m_capacity) {
      m_values.erase(m_values.begin(), m_values.begin() + static_cast<std::ptrdiff_t>(m_capacity));
    }
    m_values.push_back(value);
  }

  /// Valid until the next add.
  [[nodiscard]] sample_view view() const {
    const std::size_t count = std::min(m_values.size(), m_capacity);
    return {m_values.data() + (m_values.size() - count), count};
  }

private:
  std::size_t m_capacity;
  std::vector<double> m_values;
};

} // namespace nvbench::stats
