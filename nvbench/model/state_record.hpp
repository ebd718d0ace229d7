// A finished state as plain data. Every report is made from these.
#pragma once

#include <nvbench/model/kinds.hpp>
#include <nvbench/model/setting_table.hpp>
#include <nvbench/model/summary_record.hpp>
#include <nvbench/model/warning.hpp>
#include <nvbench/stats/mean_estimate.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace nvbench::model {

enum class stop_reason : std::uint8_t {
  criterion,
  timeout,
  sample_limit,
  budget,
  run_once,
  host_noise,
  clock_noise,
  clock_fell
};
/// Why a sample was left out.
enum class set_aside_cause : std::uint8_t {
  clock,
  warm_up,
  outlier,
  preemption,
  stall,
  early_start
};
inline constexpr std::array<std::string_view, 6> set_aside_names{
    "clock", "warm_up", "outlier", "preemption", "stall", "early_start"};
enum class status : std::uint8_t { passed, skipped, failed };

/// The enumerator's own name, as JSON holds it.
inline std::string_view name_of(stop_reason reason) {
  return std::array{
      "criterion", "timeout",    "sample_limit", "budget",
      "run_once",  "host_noise", "clock_noise",  "clock_fell"}[static_cast<std::size_t>(reason)];
}
inline std::string_view name_of(status outcome) {
  return std::array{"passed", "skipped", "failed"}[static_cast<std::size_t>(outcome)];
}

/// Hidden summaries that a measurement leaves for comparisons.
inline constexpr std::string_view launches_per_call_tag = "nv/cold/launches_per_call";
inline constexpr std::string_view host_bound_tag = "nv/batch/host_bound";

/// Consecutive samples that share one value of the clock.
struct clock_run {
  std::uint64_t samples = 0;
  double hz = 0;
};

/// How many samples were left out, for each cause.
struct set_aside_counts {
  std::array<std::uint64_t, set_aside_names.size()> counts{};

  std::uint64_t &operator[](set_aside_cause cause) {
    return counts[static_cast<std::size_t>(cause)];
  }
  std::uint64_t operator[](set_aside_cause cause) const {
    return counts[static_cast<std::size_t>(cause)];
  }
  [[nodiscard]] std::uint64_t total() const {
    return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
  }
  /// As `4 set aside (warm_up 3, outlier 1)`.
  [[nodiscard]] std::string describe() const {
    std::string causes;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if (counts[i] != 0) {
        causes.append(causes.empty() ? "" : ", ").append(set_aside_names[i]);
        causes.append(" ").append(std::to_string(counts[i]));
      }
    }
    return std::to_string(total()) + " set aside (" + causes + ")";
  }
};

/// What one visit to a state added to a measurement.
struct visit_record {
  /// Visits with one number were made by one process.
  std::uint32_t process = 0;
  /// Its samples follow those of the visits before it, and so do their clocks.
  std::uint64_t samples = 0;
  double mean = 0;
  /// The mean clock, or 0 if none was read.
  double clock_hz = 0;
};

/// One series of samples, with how it was taken. Times are in seconds.
struct measurement_record {
  measurement_kind kind = measurement_kind::cold;
  /// A cache policy for cold samples, `hot` for batches, and empty for CPU-only samples.
  std::string cache;
  bool is_gated = false;
  std::uint64_t launches_per_sample = 1;
  std::string criterion;
  criterion_params criterion_parameters;
  stop_reason stopped_by = stop_reason::criterion;
  set_aside_counts set_aside;
  /// Those that were kept in spite of a clock under the throttle threshold.
  std::uint64_t throttled_samples = 0;
  double wall_seconds = 0;

  double mean = 0;
  std::optional<stats::interval> interval;
  std::vector<float> samples;
  /// The SM clock, or the CPU's for a CPU-only series. Empty when no clock was read.
  std::vector<clock_run> clocks;
  /// The host's times for cold samples.
  std::optional<double> host_mean;
  std::vector<float> host_samples;
  /// Empty for a single visit. Else `mean` is the mean of their means, and `interval` covers the
  /// spread between them.
  std::vector<visit_record> visits;

  /// False for NVBench's results, where all from `is_gated` to `throttled_samples` is unknown.
  bool has_method = true;
  /// Samples that a stored result counts but does not hold. NVBench counts a batch's launches.
  std::uint64_t absent_samples = 0;

  [[nodiscard]] std::uint64_t sample_count() const { return samples.size() + absent_samples; }
  /// Half the interval's width, as a fraction of the mean.
  [[nodiscard]] std::optional<double> precision() const {
    if (!interval) {
      return std::nullopt;
    }
    return interval->high == mean ? 0 : (interval->high - mean) / mean;
  }
};

/// Where a state lies in the run.
struct planned_state {
  /// An index into the run's benchmarks.
  std::uint32_t benchmark = 0;
  std::optional<int> device;
  std::uint64_t configuration = 0;

  bool operator<(const planned_state &other) const {
    return std::tie(benchmark, device, configuration) <
           std::tie(other.benchmark, other.device, other.configuration);
  }
};

struct state_record {
  planned_state place;
  settings chosen;
  status outcome = status::passed;
  /// Why the state was skipped or failed.
  std::string reason;
  std::vector<warning> warnings;
  std::uint64_t element_count = 0;
  std::uint64_t global_memory_bytes = 0;
  std::vector<summary_record> summaries;
  std::vector<measurement_record> measurements;
  foreign_settings foreign{};
  /// In merged results, an index into the run's sources.
  std::optional<std::uint32_t> source{};
  /// A race left it behind. It has passed, but its time is rough and it was not verified.
  bool is_dropped = false;
};

inline bool has_warning(const state_record &state, warning_code code) {
  return std::any_of(state.warnings.begin(), state.warnings.end(),
                     [&](const warning &each) { return each.is(code); });
}

/// The cold or CPU-only measurement, or null.
inline const measurement_record *main_series(const state_record &state) {
  for (const auto &taken : state.measurements) {
    if (row_of(taken.kind).is_main) {
      return &taken;
    }
  }
  return nullptr;
}

/// The first summary with that tag, or null.
inline const summary_record *find_summary(const state_record &state, std::string_view tag) {
  for (const auto &each : state.summaries) {
    if (each.label->tag == tag) {
      return &each;
    }
  }
  return nullptr;
}

/// That summary's figure, if it is a number.
inline std::optional<double> find_figure(const state_record &state, std::string_view tag) {
  const auto *found = find_summary(state, tag);
  return found != nullptr && found->figure ? to_number(*found->figure) : std::nullopt;
}

} // namespace nvbench::model
