#include <nvbench/compare/evidence.hpp>

#include <nvbench/stats/student_t.hpp>

#include <algorithm>
#include <cmath>

namespace nvbench::compare {
namespace {

/// `SAME` rules out twice the threshold, or the threshold plus this if that is less.
constexpr double most_slack = 0.01;
/// In standard errors. A smaller difference in the clock is taken for noise in its readings.
constexpr double significant_clock = 2;

} // namespace

double log_ratio(const stats::moments &reference, const stats::moments &candidate) {
  return std::log(candidate.mean() / reference.mean());
}

evidence plain_evidence(const side &reference, const side &candidate,
                        const measured_mean &any_run) {
  evidence found;
  found.change = log_ratio(reference.means, candidate.means);
  found.resolution = std::max(reference.resolution, candidate.resolution);
  found.is_higher_better = any_run.is_higher_better;
  found.is_rate = any_run.is_rate;
  if (reference.has_clock && candidate.has_clock) {
    const double change = log_ratio(reference.clocks, candidate.clocks);
    const double variance = reference.clock_variance() + candidate.clock_variance();
    found.clock = square(change) > square(significant_clock) * variance ? change : 0;
  }
  return found;
}

judgement weigh(const evidence &found, const test_rules &rules) {
  const double in_cycles = found.change_in_cycles();
  const auto [lowest, highest] = std::minmax(found.change, in_cycles);
  const double least = std::clamp(0.0, lowest, highest);

  const double error = std::sqrt(found.variance.total());
  const double freedom = found.variance.freedom();
  const double tail = false_alarm_risk * rules.risk_share / 2;
  const double reach = stats::student_t_quantile(1 - tail, freedom) * error;
  const stats::interval range{std::expm1(lowest - reach), std::expm1(highest + reach)};
  judgement judged{verdict::ambiguous, doubt::noise, std::expm1(found.change), range,
                   std::expm1(found.clock)};

  const double margin = rules.threshold + std::min(rules.threshold, most_slack) + found.resolution;
  if (std::abs(std::expm1(least)) > rules.threshold && std::abs(least) > reach) {
    judged.reason = doubt::chance;
    const double tail_freedom = std::max(freedom, found.least_tail_freedom);
    const double scale = reach / stats::student_t_quantile(1 - tail, tail_freedom);
    if (scale == 0 || stats::student_t_cdf(-std::abs(least) / scale, tail_freedom) <
                          tail / static_cast<double>(rules.states)) {
      judged.outcome = (least > 0) == found.is_higher_better ? verdict::fast : verdict::slow;
      judged.reason = doubt::none;
    }
  } else if (std::abs(*judged.change) <= rules.threshold && -margin <= range.low &&
             range.high <= margin) {
    judged.outcome = verdict::same;
    judged.reason = doubt::none;
  }
  return judged;
}

judgement decide(const evidence &found, const test_rules &rules) {
  auto judged = weigh(found, rules);
  if (judged.outcome == verdict::ambiguous && found.clock != 0) {
    auto at_equal_clocks = found;
    at_equal_clocks.clock = 0;
    const bool could_be_all =
        std::abs(found.clock) > std::max(rules.threshold, std::abs(found.change));
    if (could_be_all || weigh(at_equal_clocks, rules).outcome != verdict::ambiguous) {
      judged.reason = doubt::clock;
    }
  }
  return judged;
}

judgement without_interval(const side &reference, const side &candidate, doubt reason) {
  const double before = reference.means.mean();
  const double after = candidate.means.mean();
  judgement judged;
  judged.reason = reason;
  if (const double change = (after - before) / std::abs(before); std::isfinite(change)) {
    judged.change = change;
  }
  const bool is_constant = before == after && reference.between() == 0 && candidate.between() == 0;
  if (is_constant && (reason == doubt::no_spread || reason == doubt::not_positive)) {
    judged = {verdict::same, doubt::none, 0.0, std::nullopt};
  }
  return judged;
}

bool has_ratio(const side &reference, const side &candidate) {
  return reference.is_positive && candidate.is_positive &&
         std::isfinite(log_ratio(reference.means, candidate.means));
}

} // namespace nvbench::compare
