#include <nvbench/stats/stdrel_rule.hpp>

#include <cstddef>

namespace nvbench::stats {
namespace {

constexpr std::size_t min_history = 64;
constexpr std::size_t noise_history = 512;
constexpr double settled_variation = 0.05;

} // namespace

stdrel_rule::stdrel_rule(double min_time, double max_noise_fraction)
    : m_min_time{min_time}, m_max_noise{max_noise_fraction}, m_noise_history{noise_history} {}

void stdrel_rule::add(double seconds) {
  m_moments.add(seconds);
  if (m_moments.count() > 1) {
    m_noise_history.add(m_moments.noise());
  }
}

bool stdrel_rule::is_met() const {
  return m_moments.count() > 1 && has_enough_time() &&
         (m_moments.noise() < m_max_noise || has_noise_settled());
}

bool stdrel_rule::has_enough_time() const {
  // A timer that reads only zeros would never get there.
  const bool only_zeros = m_moments.sum() == 0.0 && m_moments.count() >= noise_history;
  return m_moments.sum() > m_min_time || only_zeros;
}

bool stdrel_rule::has_noise_settled() const {
  const sample_view history = m_noise_history.view();
  return history.size() >= min_history && moments{history}.noise() < settled_variation;
}

} // namespace nvbench::stats
