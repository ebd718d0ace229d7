#include <nvbench/compare/equal_clocks.hpp>

#include <nvbench/stats/mean_estimate.hpp>
#include <nvbench/stats/moments.hpp>
#include <nvbench/stats/student_t.hpp>
#include <nvbench/stats/wander.hpp>

#include <algorithm>
#include <cmath>

namespace nvbench::compare {
namespace {

bool has_cpu_clock(const measured_mean &run) { return run.has_cpu_clock && run.seconds > 0; }

/// Sums of squared relative deviations, of things that were measured together.
struct movement {
  double clock = 0;
  double time = 0;
  double cycles = 0;
  /// One degree goes to the slope.
  double freedom = -1;

  /// Each side has its own level, so a change of the code is no movement.
  void add_between(const measured_means &runs) {
    stats::moments clocks;
    stats::moments times;
    stats::moments counts;
    stats::moments reading_noise;
    for (const auto &run : runs) {
      const double seconds = run.seconds * run.core.value_or(series_core{}).without_spikes;
      clocks.add(std::log(run.clock_hz));
      times.add(std::log(seconds));
      counts.add(std::log(seconds * run.clock_hz));
      reading_noise.add(run.clock_error * run.clock_error);
    }
    add(static_cast<double>(runs.size()), clocks.variance() - reading_noise.mean(),
        times.variance(), counts.variance());
  }

  void add_within(const measured_mean &run) {
    constexpr auto stretches = static_cast<double>(stats::wander_stretches);
    const auto variance = [&](double wander, double error) {
      return std::max(wander * wander, stretches * error * error);
    };
    if (run.in_cycles && run.core && run.in_cycles->clock_wander > 0) {
      add(stretches, variance(run.in_cycles->clock_wander, 0),
          variance(run.wander, run.core->error),
          variance(run.in_cycles->wander, run.in_cycles->core_error));
    }
  }

  /// The power of the clock that the speed follows: 1 for code that only computes, and 0 for code
  /// that only waits. A steady time bounds it from above, and steady cycles from below. This holds
  /// a regression's interval, but noisy readings cannot flatten it.
  [[nodiscard]] stats::interval slope(double risk) const {
    if (freedom < 1 || !(clock > 0)) {
      return {0, 1};
    }
    const double t = stats::student_t_quantile(1 - risk / 2, freedom);
    const auto bound = [&](double squares) {
      return std::min(1.0, std::sqrt((1 + t * t / freedom) * squares / clock));
    };
    return {1 - bound(cycles), bound(time)};
  }

private:
  void add(double count, double of_clock, double of_time, double of_cycles) {
    freedom += count - 1;
    clock += (count - 1) * of_clock;
    time += (count - 1) * of_time;
    cycles += (count - 1) * of_cycles;
  }
};

stats::interval find_slope(const measured_means &reference, const measured_means &candidate,
                           double risk) {
  movement between;
  movement within;
  for (const auto *side : {&reference, &candidate}) {
    between.add_between(*side);
    for (const auto &run : *side) {
      within.add_within(run);
    }
  }
  const auto a = between.slope(risk);
  const auto b = within.slope(risk);
  const stats::interval both{std::max(a.low, b.low), std::min(a.high, b.high)};
  return both.low <= both.high ? both : stats::interval{0, 1};
}

/// As it would be at `hz`, if its speed follows the clock to a power within `slope`.
void bring_to(double hz, stats::interval slope, measured_mean &run) {
  const double ratio = run.clock_hz / hz;
  run.mean *= std::pow(ratio, run.is_higher_better ? -slope.low : slope.low);
  run.clock_hz = hz * std::pow(ratio, slope.high - slope.low);
  run.clock_error *= slope.high - slope.low;
  if (run.in_cycles && run.core) {
    const auto blend = [&](double &of_time, double of_cycles) {
      of_time += slope.low * (of_cycles - of_time);
    };
    blend(run.error, run.in_cycles->error);
    blend(run.core->error, run.in_cycles->core_error);
    blend(run.wander, run.in_cycles->wander);
  }
}

} // namespace

bool have_cpu_clocks(const measured_means &reference, const measured_means &candidate) {
  return std::all_of(reference.begin(), reference.end(), has_cpu_clock) &&
         std::all_of(candidate.begin(), candidate.end(), has_cpu_clock);
}

void bring_to_equal_clocks(measured_means &reference, measured_means &candidate, double risk) {
  const auto slope = find_slope(reference, candidate, risk);
  const double common_hz = reference.front().clock_hz;
  for (auto *side : {&reference, &candidate}) {
    for (auto &run : *side) {
      bring_to(common_hz, slope, run);
    }
  }
}

measured_means counted_in_cycles(measured_means runs) {
  for (auto &run : runs) {
    bring_to(1, {1, 1}, run);
  }
  return runs;
}

} // namespace nvbench::compare
