#include <nvbench/stats/precision_rule.hpp>

#include <nvbench/stats/interval.hpp>

#include <algorithm>
#include <cmath>

namespace nvbench::stats {

precision_rule::precision_rule(double relative, double absolute_seconds, series_kind kind)
    : m_relative{relative}, m_absolute_seconds{absolute_seconds}, m_kind{kind} {}

void precision_rule::add(double seconds) {
  m_samples.push_back(seconds);
  m_moments.add(seconds);
}

bool precision_rule::is_met() {
  const std::size_t count = m_samples.size();
  if (count < std::max(m_next_check, sample_floor())) {
    return false;
  }
  m_next_check = count + std::max<std::size_t>(4, count / 8);
  const std::optional<mean_estimate> estimate = estimate_mean(m_samples);
  return estimate &&
         half_width(*estimate) <= std::max(m_relative * estimate->mean, m_absolute_seconds);
}

std::size_t precision_rule::samples_until_check() const {
  return std::max({m_next_check, sample_floor(), m_samples.size() + 1}) - m_samples.size();
}

std::size_t precision_rule::sample_floor() const {
  if (m_kind == series_kind::batched || m_samples.empty()) {
    return 10;
  }
  return static_cast<std::size_t>(
      std::clamp(std::sqrt(0.5 / std::max(m_moments.mean(), 1e-9)), 10.0, 512.0));
}

} // namespace nvbench::stats
