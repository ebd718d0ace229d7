#include <nvbench/compare/equal_clocks.hpp>

#include <nvbench/stats/moments.hpp>
#include <nvbench/stats/student_t.hpp>
#include <nvbench/stats/wander.hpp>

#include <algorithm>
#include <cmath>

namespace nvbench::compare {
namespace {

constexpr stats::interval any_slope{0, 1};

/// Relative variances of things that were measured together.
struct movement {
  double clock = 0;
  double time = 0;
  double cycles = 0;
  double freedom = 0;

  /// A steady time bounds the slope from above, and steady cycles from below. This holds a
  /// regression's interval, but noisy readings of the clock cannot flatten it.
  [[nodiscard]] stats::interval slope(double risk) const {
    const double left = freedom - 1;
    if (left < 1 || !(clock > 0)) {
      return any_slope;
    }
    const double t = stats::student_t_quantile(1 - risk / 2, left);
    const auto bound = [&](double variance) {
      return std::min(1.0, std::sqrt((1 + t * t / left) * variance / clock));
    };
    return {1 - bound(cycles), bound(time)};
  }
};

movement movement_between(const measured_means &runs) {
  stats::moments clocks;
  stats::moments times;
  stats::moments cycles;
  stats::moments reading_noise;
  for (const auto &run : runs) {
    clocks.add(std::log(run.clock_hz));
    times.add(std::log(run.steady_seconds));
    cycles.add(std::log(run.steady_seconds * run.clock_hz));
    reading_noise.add(run.clock_error * run.clock_error);
  }
  return {clocks.variance() - reading_noise.mean(), times.variance(), cycles.variance(),
          static_cast<double>(runs.size()) - 1};
}

/// Between the stretches of each run in which the clock clearly wandered.
movement movement_within(const measured_means &runs) {
  constexpr auto stretches = static_cast<double>(stats::wander_stretches);
  const auto variance = [&](double wander, double error) {
    return std::max(wander * wander, stretches * error * error);
  };
  movement sum;
  for (const auto &run : runs) {
    if (const auto &seen = run.in_cycles; seen && seen->clock_wander > 0) {
      sum.clock += variance(seen->clock_wander, 0);
      sum.time += variance(run.wander, seen->core_error_in_time);
      sum.cycles += variance(seen->wander, seen->core_error);
      sum.freedom += stretches - 1;
    }
  }
  return sum;
}

} // namespace

bool have_cpu_clocks(const measured_means &reference, const measured_means &candidate) {
  const auto has_one = [](const auto &run) { return run.has_cpu_clock && run.steady_seconds > 0; };
  return std::all_of(reference.begin(), reference.end(), has_one) &&
         std::all_of(candidate.begin(), candidate.end(), has_one);
}

stats::interval clock_slope(const measured_means &runs, double risk) {
  const auto between = movement_between(runs).slope(risk);
  const auto within = movement_within(runs).slope(risk);
  const stats::interval both{std::max(between.low, within.low),
                             std::min(between.high, within.high)};
  return both.low <= both.high ? both : any_slope;
}

measured_means at_equal_clocks(measured_means runs, stats::interval slope) {
  const auto blend = [&](double &of_time, double of_cycles) {
    of_time += slope.low * (of_cycles - of_time);
  };
  for (auto &run : runs) {
    run.mean *= std::pow(run.clock_hz, run.is_rate ? -slope.low : slope.low);
    run.clock_hz = std::pow(run.clock_hz, slope.high - slope.low);
    run.clock_error *= slope.high - slope.low;
    if (run.in_cycles) {
      blend(run.wander, run.in_cycles->wander);
    }
    // A quantile has no core, and keeps its own error.
    if (run.in_cycles && run.core) {
      blend(run.error, run.in_cycles->error);
      blend(run.core->error, run.in_cycles->core_error);
    }
  }
  return runs;
}

} // namespace nvbench::compare
