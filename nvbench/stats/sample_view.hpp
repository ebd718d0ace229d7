#pragma once

#include <cstddef>
#include <vector>

namespace nvbench::stats {

/// A view of samples in the order taken. It owns nothing.
class sample_view {
public:
  sample_view(const double *first, std::size_t count) : m_first{first}, m_count{count} {}
  sample_view(const std::vector<double> &samples) : sample_view{samples.data(), samples.size()} {}

  [[nodiscard]] const double *begin() const { return m_first; }
  [[nodiscard]] const double *end() const { return m_first + m_count; }
  [[nodiscard]] std::size_t size() const { return m_count; }
  [[nodiscard]] bool empty() const { return m_count == 0; }
  double operator[](std::size_t index) const { return m_first[index]; }

private:
  const double *m_first;
  std::size_t m_count;
};

} // namespace nvbench::stats
