#include <nvbench/compare/measured_mean.hpp>

#include <nvbench/stats/description.hpp>
#include <nvbench/stats/mean_estimate.hpp>
#include <nvbench/stats/moments.hpp>
#include <nvbench/stats/resolution.hpp>
#include <nvbench/stats/student_t.hpp>
#include <nvbench/stats/wander.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>

namespace nvbench::compare {
namespace {

constexpr double min_samples_for_spread = 3;

using stats::resolution_seconds;
using stats::timer_step_seconds;

/// One process says nothing of the next, so these are assumed until other runs replace them.
namespace between_runs {
constexpr double share = 0.002;
constexpr double share_with_unknown_clock = 0.005;
/// Half the finest timer step.
constexpr double device_seconds = 16e-9;
/// Whatever disturbs a CPU within a run also differs between runs.
constexpr double share_of_host_noise = 0.5;
constexpr double most_from_host_noise = 0.02;
/// On an H100, every launch of a process costs 0.16 us more or less, as chance has it at its start.
constexpr double seconds_per_launch = 70e-9;
/// In a few processes there, a cold copy of 4 us took up to 0.5 us longer.
constexpr double cold_seconds = 120e-9;
/// The host's part of an ungated sample, and its launch rate, on the same machine.
constexpr double ungated_seconds = 1e-6;
constexpr double share_of_launch_rate = 0.1;
} // namespace between_runs

/// Without samples their correlation cannot be measured.
namespace unseen {
/// A lag-1 correlation of 0.5.
constexpr double samples_per_independent = 3;
/// Noise beyond the timer's may be a slow wander, which more samples do little to average out: they
/// count as this many, or as the root of their number.
constexpr double independent_wanders = 32;
} // namespace unseen

/// Far above the rest, and too few to be a mode of the code's own.
namespace spikes {
constexpr double least_ranges = 4;
constexpr double most_share = 0.05;
constexpr std::size_t least_samples = 10;
} // namespace spikes

double spread_from_host(const measured_mean &taken) {
  return std::min(between_runs::share_of_host_noise * taken.steady_noise,
                  between_runs::most_from_host_noise);
}

/// Samples that lie this close together may differ only by the timer's grid.
double step_of(timer timed_by) { return timed_by == timer::events ? timer_step_seconds : 0; }

/// A few samples can all land on one step, and so show no spread. One more might not have.
double with_timer_step(double error, const measured_mean &taken) {
  return std::hypot(error, step_of(taken.timed_by) / taken.samples / taken.seconds);
}

void add_allowances(measured_mean &taken) {
  taken.error = with_timer_step(taken.error, taken);
  if (taken.timed_by == timer::host) {
    taken.run_spread = between_runs::share_with_unknown_clock;
    taken.assumed_spread = spread_from_host(taken);
    return;
  }
  const double share =
      taken.clock_hz > 0 ? between_runs::share : between_runs::share_with_unknown_clock;
  taken.run_spread = std::hypot(share, between_runs::device_seconds / taken.mean);
  taken.resolution = resolution_seconds / taken.mean;
}

std::vector<double> all_but_spikes(stats::sample_view seconds, const stats::description &usual,
                                   double step) {
  std::vector<double> kept(seconds.begin(), seconds.end());
  double fence = usual.q3 + std::max(spikes::least_ranges * (usual.q3 - usual.q1), 2 * step);
  if (seconds.size() >= spikes::least_samples && usual.max > fence) {
    fence = std::max(fence, stats::quantile(kept, 1 - spikes::most_share));
    kept.clear();
    std::copy_if(seconds.begin(), seconds.end(), std::back_inserter(kept),
                 [&](double each) { return each <= fence; });
  }
  return kept;
}

/// Like the median it ignores a slow mode, but it does not jump from one timer step to the next.
double bulk_of(stats::sample_view seconds, const stats::description &usual, double step) {
  const double reach = std::max(step, std::min(usual.median - usual.q1, usual.q3 - usual.median));
  stats::moments near;
  for (const double each : seconds) {
    near.add(std::clamp(each, usual.median - reach, usual.median + reach));
  }
  return near.mean();
}

double clock_wander(const std::vector<model::clock_run> &clocks, const measured_mean &taken) {
  std::vector<double> readings;
  for (const auto &run : clocks) {
    if (std::isfinite(run.hz) && run.hz > 0) {
      readings.push_back(run.hz);
    }
  }
  return taken.clock_hz > 0 ? stats::measure_wander(readings) / taken.clock_hz : 0;
}

/// Each sample gets its block's clock, so that a wander counts as it does in the times.
std::vector<double> clock_of_samples(const std::vector<model::clock_run> &clocks,
                                     std::size_t samples) {
  std::vector<double> hz;
  for (const auto &run : clocks) {
    if (std::isfinite(run.hz) && run.hz > 0) {
      hz.insert(hz.end(), std::min<std::size_t>(run.samples, samples - hz.size()), run.hz);
    }
  }
  return hz;
}

measured_mean with_few_samples(timer timed_by, double mean) {
  measured_mean taken;
  taken.mean = taken.seconds = taken.steady_seconds = mean;
  taken.timed_by = timed_by;
  taken.scatter = spread::few_samples;
  return taken;
}

} // namespace

measured_mean read_samples(timer timed_by, stats::sample_view seconds,
                           const std::vector<model::clock_run> &clocks) {
  const stats::moments moments{seconds};
  auto taken = with_few_samples(timed_by, moments.mean());
  auto hz = clock_of_samples(clocks, seconds.size());
  taken.clock_hz = stats::moments{hz}.mean();
  if (const auto of_clock = stats::estimate_mean(hz)) {
    taken.clock_error = of_clock->standard_error / taken.clock_hz;
  }
  const auto estimate = stats::estimate_mean(seconds);
  if (!estimate || !(taken.mean > 0) || !std::isfinite(estimate->standard_error)) {
    return taken;
  }
  taken.scatter = spread::known;
  taken.samples = static_cast<double>(seconds.size());
  taken.noise = moments.noise();
  taken.error = estimate->standard_error / taken.mean;
  taken.freedom = estimate->degrees_of_freedom;

  const auto usual = stats::describe(seconds);
  const auto steady = all_but_spikes(seconds, usual, step_of(timed_by));
  const auto rest = steady.size() == seconds.size()
                        ? *estimate
                        : stats::estimate_mean(steady).value_or(*estimate);
  taken.steady_noise = stats::moments{steady}.noise();
  add_allowances(taken);
  taken.wander = stats::measure_wander(steady) / taken.mean;
  taken.steady_seconds = rest.mean;
  if (const double bulk = bulk_of(seconds, usual, step_of(timed_by)); bulk > 0 && rest.mean > 0) {
    taken.core = {rest.mean / taken.mean, with_timer_step(rest.standard_error / rest.mean, taken),
                  rest.degrees_of_freedom, bulk / taken.mean};
  }
  if (timed_by != timer::host) {
    taken.wander = std::max(taken.wander, clock_wander(clocks, taken));
  } else if (taken.core && clocks.size() > 1 && hz.size() == seconds.size()) {
    // The readings show whether it is more than their noise, and the samples how much it weighs.
    const double wander =
        std::min(clock_wander(clocks, taken), stats::measure_wander(hz) / taken.clock_hz);
    std::transform(hz.begin(), hz.end(), seconds.begin(), hz.begin(), std::multiplies<>{});
    if (const auto cycles = read_samples(timed_by, hz, {}); cycles.core) {
      taken.in_cycles = {cycles.error, cycles.core->error, cycles.wander, taken.core->error,
                         wander};
    }
  }
  return taken;
}

// Woodruff's interval: that of the share of samples below the quantile, read off the sorted ones.
void take_quantile(stats::sample_view seconds, double fraction, measured_mean &taken) {
  // On a timer's grid, a shift of a fifth of a step moves a fifth of the samples to the next one.
  constexpr double shifted_share = 0.2;
  std::vector<double> sorted(seconds.begin(), seconds.end());
  taken.mean = stats::quantile(sorted, fraction);
  taken.core.reset();
  std::vector<double> is_below;
  std::transform(seconds.begin(), seconds.end(), std::back_inserter(is_below),
                 [&](double each) { return each <= taken.mean ? 1.0 : 0.0; });
  const auto share = stats::estimate_mean(is_below);
  if (!share || taken.scatter != spread::known || !(taken.mean > 0)) {
    return;
  }
  std::sort(sorted.begin(), sorted.end());
  const auto at = [&](double place) {
    return sorted.begin() + std::lround(std::clamp(place, 0.0, 1.0) * (taken.samples - 1));
  };
  const double t = stats::student_t_quantile(0.975, share->degrees_of_freedom);
  const double reach =
      t * std::max(share->standard_error, std::sqrt(fraction * (1 - fraction) / taken.samples));
  double widest_gap = 0;
  for (auto each = at(fraction - shifted_share); each != at(fraction + shifted_share); ++each) {
    widest_gap = std::max(widest_gap, each[1] - each[0]);
  }
  const double error = (*at(fraction + reach) - *at(fraction - reach)) / (2 * t);
  taken.error = with_timer_step(std::hypot(error, widest_gap / 2) / taken.mean, taken);
  taken.freedom = share->degrees_of_freedom;
}

measured_mean without_spikes(measured_mean taken) {
  if (auto &core = taken.core) {
    taken.mean *= core->without_spikes;
    taken.error = core->error;
    taken.freedom = core->freedom;
    core->bulk /= core->without_spikes;
    core->without_spikes = 1;
  }
  return taken;
}

void allow_for(const launching &known, measured_mean &taken) {
  if (taken.scatter != spread::known) {
    return;
  }
  const double cold_seconds =
      known.launches > 0 && taken.timed_by != timer::batch ? between_runs::cold_seconds : 0;
  double added =
      std::hypot(known.launches * between_runs::seconds_per_launch, cold_seconds) / taken.mean;
  if (known.is_host_bound) {
    added = between_runs::share_of_launch_rate;
  } else if (known.is_ungated) {
    added = std::hypot(between_runs::ungated_seconds / taken.mean, spread_from_host(taken));
  }
  taken.assumed_spread = std::hypot(taken.assumed_spread, added);
  if (known.launches > 0) {
    // Or no short kernel could ever be called the same.
    taken.resolution += 2 * std::hypot(between_runs::seconds_per_launch, cold_seconds) / taken.mean;
  }
}

measured_mean read_summary(timer timed_by, const series_summary &summary) {
  auto taken = with_few_samples(timed_by, summary.mean_seconds);
  taken.clock_hz = summary.clock_hz;
  if (summary.count < min_samples_for_spread || !(taken.mean > 0) || !(summary.noise >= 0)) {
    return taken;
  }
  const double independent = std::max(1.0, summary.count / unseen::samples_per_independent);
  const double wanders =
      std::min(independent, std::max(unseen::independent_wanders, std::sqrt(summary.count)));
  const double timer_noise =
      timed_by == timer::host ? 0 : std::min(summary.noise, timer_step_seconds / 2 / taken.mean);
  const double other_variance = summary.noise * summary.noise - timer_noise * timer_noise;

  taken.scatter = spread::known;
  taken.samples = summary.count;
  taken.noise = taken.steady_noise = summary.noise;
  taken.error = std::sqrt(timer_noise * timer_noise / independent + other_variance / wanders);
  taken.freedom = std::max(2.0, wanders);
  add_allowances(taken);
  return taken;
}

} // namespace nvbench::compare
