#include <nvbench/measure/short_stop.hpp>

#include <nvbench/model/criteria.hpp>
#include <nvbench/stats/interval.hpp>
#include <nvbench/stats/mean_estimate.hpp>

#include <algorithm>
#include <cmath>

namespace nvbench::measure {

bool short_stop::may_stop_at(std::size_t least_samples) const {
  const auto count = m_kept.seconds.size();
  return m_rules.criterion->get_name() == "precision" &&
         count >= std::max(least_samples, m_rules.min_samples) &&
         count * m_source.launches_per_sample() >= m_rules.min_launches;
}

bool short_stop::has_clock_fallen(const block &next) const {
  constexpr std::size_t least_samples = 10;
  // Some steps of 15 MHz, by which a warm GPU's clock also moves.
  constexpr double fall = 0.03;
  const auto &clocks = m_kept.record.clocks;
  return next.clock_hz && !clocks.empty() && *next.clock_hz < (1 - fall) * clocks.front().hz &&
         may_stop_at(least_samples);
}

bool short_stop::is_within_host_noise(double wall_seconds) {
  constexpr double least_samples = 32;
  constexpr double least_seconds = 0.1;
  constexpr double look_growth = 1.25;
  // The launch rate on an H100's host wanders by 10%, too slowly for a narrower interval.
  constexpr double precision_factor = 30;
  const double host_seconds = m_source.most_host_seconds();
  if (wall_seconds < std::max(least_seconds, m_next_look_seconds) || host_seconds == 0 ||
      !may_stop_at(0)) {
    return false;
  }
  // Whoever asks for half the default gets the four times as many samples that it would take.
  const double precision = m_rules.parameters.get_float64("precision");
  const double effort = std::pow(std::max(model::default_precision / precision, 1.0), 2);
  if (wall_seconds < effort * least_seconds ||
      static_cast<double>(m_kept.seconds.size()) < effort * least_samples) {
    return false;
  }
  m_next_look_seconds = look_growth * wall_seconds;
  const auto estimate = stats::estimate_mean(m_kept.seconds);
  return estimate && stats::half_width(*estimate) <=
                         precision_factor * precision * std::min(estimate->mean, host_seconds);
}

} // namespace nvbench::measure
