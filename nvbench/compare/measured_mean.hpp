// One state's value in one run, with all that a verdict needs to know of its samples.
#pragma once

#include <nvbench/model/state_record.hpp>
#include <nvbench/stats/sample_view.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace nvbench::compare {

enum class timer : std::uint8_t {
  /// CUDA events round each launch.
  events,
  /// CUDA events round many launches.
  batch,
  host
};

enum class spread : std::uint8_t { known, few_samples, none };

/// What the samples say apart from their tail. Levels are multiples of the mean.
struct series_core {
  /// The mean of all but a few spikes, its standard error, and the degrees of freedom of that.
  double without_spikes = 1;
  double error = 0;
  double freedom = 1;
  /// Where the samples lie thickest.
  double bulk = 1;
};

/// How steady a CPU-only series is when it is counted in cycles.
struct series_in_cycles {
  double error = 0;
  double core_error = 0;
  double wander = 0;
  /// What those are held against.
  double core_error_in_time = 0;
  double clock_wander = 0;
};

/// Errors and spreads are fractions of the mean. It is trivially copyable.
struct measured_mean {
  double mean = 0;
  bool is_higher_better = false;
  timer timed_by = timer::host;
  spread scatter = spread::none;
  /// Its run saw no work on the timed stream, or some beyond it.
  bool may_miss_work = false;
  /// It is a race's first look at a candidate that was then dropped.
  bool is_rough = false;
  /// The value is a constant over a time.
  bool is_rate = false;
  /// The mean time behind the value, with and without a few spikes; 0 if there is none.
  double seconds = 0;
  double steady_seconds = 0;

  /// The samples' number, their stdev, and the stdev of all but a few spikes.
  double samples = 0;
  double noise = 0;
  double steady_noise = 0;
  /// The standard error within this run, and its degrees of freedom.
  double error = 0;
  double freedom = 1;
  /// How far its level or its SM clock wandered. The next run may lie as far off.
  double wander = 0;
  /// How far another process lands from this one at the least, beyond all that.
  double run_spread = 0;
  /// What is assumed on top, until other states or other runs show that it is less.
  double assumed_spread = 0;
  /// What the timer cannot be expected to tell apart.
  double resolution = 0;
  /// Of a mean whose samples are stored.
  std::optional<series_core> core;

  /// The mean SM or CPU clock, or 0 if none was recorded, and its standard error.
  double clock_hz = 0;
  double clock_error = 0;
  bool has_cpu_clock = false;
  /// Absent for a CPU clock that did not move.
  std::optional<series_in_cycles> in_cycles;
};

/// One for each run of a side, which is one process.
using measured_means = std::vector<measured_mean>;

measured_mean read_samples(timer timed_by, stats::sample_view seconds,
                           const std::vector<model::clock_run> &clocks);

/// Turns what `read_samples` gave into the quantile at that fraction of the same samples.
void take_quantile(stats::sample_view seconds, double fraction, measured_mean &taken);

/// The run as it would be without its few spikes.
measured_mean without_spikes(measured_mean taken);

/// What a result says of how its launches reached the device.
struct launching {
  /// In one call; 0 if unknown.
  double launches = 0;
  /// Whether the samples include the host's time.
  bool is_ungated = false;
  bool is_host_bound = false;
};

/// Widens the spread that is assumed between runs.
void allow_for(const launching &known, measured_mean &taken);

/// What a file with no samples says of a series.
struct series_summary {
  double mean_seconds = 0;
  double count = 0;
  double noise = 0;
  double clock_hz = 0;
};

measured_mean read_summary(timer timed_by, const series_summary &summary);

} // namespace nvbench::compare
