// The statistical test that stored runs and interleaved rounds share.
#pragma once

#include <nvbench/compare/judge.hpp>
#include <nvbench/stats/moments.hpp>

#include <algorithm>

namespace nvbench::compare {

/// Of any false alarm in a whole comparison, and of one interval missing the truth.
inline constexpr double false_alarm_risk = 0.05;
inline constexpr double normal_freedom = 1e6;

inline double square(double number) { return number * number; }

/// A sum of variances, with Welch and Satterthwaite's degrees of freedom.
class variance_sum {
public:
  void add(double variance, double freedom) {
    m_total += variance;
    m_doubt += square(variance) / freedom;
  }
  [[nodiscard]] double total() const { return m_total; }
  [[nodiscard]] double freedom() const {
    return m_doubt > 0 ? square(m_total) / m_doubt : normal_freedom;
  }

private:
  double m_total = 0;
  double m_doubt = 0;
};

/// A side's runs taken together. Variances are relative, and of one run.
struct side {
  side(const measured_means &runs, const test_rules &rules)
      : count{static_cast<double>(runs.size())} {
    for (const auto &run : runs) {
      means.add(run.mean);
      clocks.add(run.clock_hz);
      within += square(run.error) / count;
      wander += rules.run_spread ? 0 : square(run.wander) / count;
      least += square(rules.run_spread.value_or(run.run_spread)) / count;
      assumed += rules.run_spread ? 0 : square(run.assumed_spread) / count;
      clock_within += square(run.clock_error) / count;
      freedom += run.freedom;
      resolution = std::max(resolution, run.resolution);
      has_clock = has_clock && run.clock_hz > 0;
      is_positive = is_positive && run.mean > 0;
      if (run.scatter == spread::few_samples) {
        lack = doubt::few_samples;
      } else if (run.scatter == spread::none && !rules.run_spread) {
        lack = doubt::no_spread;
      }
    }
  }

  [[nodiscard]] double expected() const { return within + wander + least + assumed; }
  [[nodiscard]] double between() const { return square(means.noise()); }
  [[nodiscard]] double clock_variance() const {
    return std::max(clock_within, square(clocks.noise())) / count;
  }

  double count;
  stats::moments means;
  stats::moments clocks;
  double within = 0;
  double wander = 0;
  double least = 0;
  double assumed = 0;
  double clock_within = 0;
  double freedom = 0;
  double resolution = 0;
  bool has_clock = true;
  bool is_positive = true;
  doubt lack = doubt::none;
};

/// A change and its uncertainty, in logarithms of ratios.
struct evidence {
  double change = 0;
  variance_sum variance;
  /// Beyond the interval, chances fall at least as fast as with these degrees of freedom.
  double least_tail_freedom = 0;
  double clock = 0;
  double resolution = 0;
  bool is_higher_better = false;
  bool is_rate = false;

  [[nodiscard]] double change_in_cycles() const { return change + (is_rate ? -clock : clock); }
};

double log_ratio(const stats::moments &reference, const stats::moments &candidate);
bool has_ratio(const side &reference, const side &candidate);

/// All but the variance, which depends on how the runs were made.
evidence plain_evidence(const side &reference, const side &candidate, const measured_mean &any_run);

/// A kernel's time follows the clock wholly, in part or not at all, so the code's own change lies
/// anywhere between the measured one and the one in cycles.
judgement weigh(const evidence &found, const test_rules &rules);

/// As `weigh`, but it names the clock where that is what prevents a verdict.
judgement decide(const evidence &found, const test_rules &rules);

/// For values that can be set side by side, but not tested.
judgement without_interval(const side &reference, const side &candidate, doubt reason);

} // namespace nvbench::compare
