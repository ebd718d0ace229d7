#include <nvbench/measure/short_stop.hpp>

#include <nvbench/model/criteria.hpp>
#include <nvbench/stats/interval.hpp>
#include <nvbench/stats/mean_estimate.hpp>

#include <algorithm>
#include <cmath>

namespace nvbench::measure {

bool is_fallen_clock(const std::vector<model::clock_run> &clocks, double hz) {
  // Some steps of 15 MHz, by which a warm GPU's clock also moves.
  constexpr double fall = 0.03;
  return !clocks.empty() && hz < (1 - fall) * clocks.front().hz;
}

bool short_stop::has_default_rule() const { return m_kept.record.criterion == "precision"; }

bool short_stop::has_clock_fallen(const block &next) const {
  constexpr std::size_t least_samples = 10;
  const auto count = m_kept.seconds.size();
  return next.clock_hz && is_fallen_clock(m_kept.record.clocks, *next.clock_hz) &&
         has_default_rule() &&
         (m_rules.is_extension ||
          (count >= least_samples && has_minimum(m_source, m_rules, count)));
}

bool short_stop::is_within_host_noise(double wall_seconds) {
  constexpr double least_samples = 32;
  constexpr double least_seconds = 0.1;
  constexpr double look_growth = 1.25;
  // The launch rate on an H100's host wanders by 10%, too slowly for a narrower interval.
  constexpr double precision_factor = 30;
  const double host_seconds = m_source.most_host_seconds();
  if (wall_seconds < std::max(least_seconds, m_next_look_seconds) || host_seconds == 0 ||
      !has_default_rule() || m_rules.is_extension ||
      !has_minimum(m_source, m_rules, m_kept.seconds.size())) {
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
