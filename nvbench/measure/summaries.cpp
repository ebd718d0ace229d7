#include <nvbench/measure/summaries.hpp>

#include <nvbench/measure/summary_labels.hpp>
#include <nvbench/stats/description.hpp>
#include <nvbench/stats/mean_estimate.hpp>
#include <nvbench/stats/moments.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace nvbench::measure {
namespace {

using model::measurement_record;

/// Stands for a spread that one sample cannot show; the column stays, since scripts count columns.
constexpr double unknown = std::numeric_limits<double>::infinity();

void add(detail::state_data &data, label of, model::value figure) {
  data.record.summaries.push_back({of, std::move(figure), {}});
}

double relative(double spread, double center) { return spread == 0 ? 0 : spread / center; }

struct estimate {
  double mean;
  std::optional<stats::interval> interval;
};

estimate estimate_of(const std::vector<double> &seconds) {
  return {stats::moments{seconds}.mean(), stats::mean_interval(seconds)};
}

void add_times(detail::state_data &data, const time_labels &labels,
               const std::vector<double> &seconds, const estimate &center) {
  const auto described = stats::describe(seconds);
  add(data, labels.min, described.min);
  add(data, labels.max, described.max);
  add(data, labels.mean, center.mean);
  add(data, labels.stdev, described.stdev.value_or(unknown));
  add(data, labels.noise, relative(described.stdev.value_or(unknown), center.mean));
  add(data, labels.q1, described.q1);
  add(data, labels.median, described.median);
  add(data, labels.q3, described.q3);
  add(data, labels.iqr, described.q3 - described.q1);
  add(data, labels.relative_iqr, relative(described.q3 - described.q1, described.median));
  if (center.interval) {
    add(data, labels.interval_low, center.interval->low);
    add(data, labels.interval_high, center.interval->high);
  }
}

void add_rates(detail::state_data &data, const measurement_record &record) {
  const auto &labels = labels_of(record.kind);
  const double mean = record.mean;
  if (data.record.element_count != 0) {
    add(data, labels.item_rate, static_cast<double>(data.record.element_count) / mean);
  }
  if (data.record.global_memory_bytes == 0) {
    return;
  }
  const double bandwidth = static_cast<double>(data.record.global_memory_bytes) / mean;
  add(data, labels.byte_rate, bandwidth);
  // Devices that share the host's memory may report no peak.
  if (const auto peak = data.device ? data.device->get_global_memory_bus_bandwidth() : 0;
      peak != 0) {
    const double utilization = bandwidth / static_cast<double>(peak);
    add(data, labels.utilization, utilization);
    if (utilization > 1 && !model::is_batched(record.kind)) {
      data.warn(model::warning_of::over_peak,
                fmt::format("The bandwidth is {:.0f}% of the device's peak. Either the declared "
                            "bytes are more than one launch moves, or the data stayed in L2.",
                            100 * utilization));
    }
  }
}

double mean_clock_hz(const measurement_record &record) {
  double sum = 0;
  for (const auto &run : record.clocks) {
    sum += run.hz * static_cast<double>(run.samples);
  }
  return sum / static_cast<double>(record.samples.size());
}

void add_doubts(detail::state_data &data, const measurement_record &record, bool is_too_short) {
  const auto noun = model::row_of(record.kind).samples_noun;
  if (record.throttled_samples != 0) {
    data.warn(model::warning_of::throttled,
              fmt::format("The GPU was throttled: {} of {} {} ran under the throttle threshold. "
                          "Check its power, cooling and clock settings.",
                          record.throttled_samples, record.samples.size(), noun));
  }
  const auto known = record.interval ? fmt::format("the mean is known to within {:.2f}%",
                                                   100 * *record.precision())
                                     : "that is too few for an interval";
  if (record.stopped_by == model::stop_reason::clock_fell) {
    data.warn(
        model::warning_of::clock_fell,
        fmt::format("The SM clock fell and did not come back, so sampling stopped after {} {} "
                    "at the earlier clock; {}. Check the GPU's cooling.",
                    record.samples.size(), noun, known));
  }
  const bool has_timed_out = record.stopped_by == model::stop_reason::timeout;
  const bool is_over_budget = record.stopped_by == model::stop_reason::budget;
  if (has_timed_out || is_over_budget || record.stopped_by == model::stop_reason::sample_limit) {
    const auto goal =
        is_too_short && model::is_batched(record.kind) && record.criterion == "precision"
            ? "the sustained clock was known"
            : fmt::format("'{}' was met", record.criterion);
    data.warn(has_timed_out ? model::warning_of::timed_out : model::warning_of::stopped_short,
              fmt::format("{} after {} {}, before {}; {}.",
                          has_timed_out    ? "Sampling timed out"
                          : is_over_budget ? "Sampling used up its share of --budget"
                                           : "Sampling reached its limit",
                          record.samples.size(), noun, goal, known));
  }
}

} // namespace

const measurement_record &summarize(series taken, detail::state_data &data) {
  constexpr std::size_t most_summaries = 64;
  data.record.summaries.reserve(most_summaries);
  auto &record = data.record.measurements.emplace_back(std::move(taken.record));
  const auto &labels = labels_of(record.kind);
  record.samples.assign(taken.seconds.begin(), taken.seconds.end());
  record.host_samples.assign(taken.host_seconds.begin(), taken.host_seconds.end());

  add(data, labels.sample_size,
      static_cast<int64_t>(record.samples.size() *
                           (model::is_batched(record.kind) ? record.launches_per_sample : 1)));
  const auto center = estimate_of(taken.seconds);
  record.mean = center.mean;
  record.interval = center.interval;
  if (!taken.host_seconds.empty()) {
    const auto host = estimate_of(taken.host_seconds);
    record.host_mean = host.mean;
    add_times(data, labels.host_time, taken.host_seconds, host);
    add(data, labels.host_sample_size, static_cast<int64_t>(taken.host_seconds.size()));
  }
  add_times(data, labels.time, taken.seconds, center);
  add_rates(data, record);
  add_counter_rates(data, record);
  add(data, labels.walltime, record.wall_seconds);
  if (!record.clocks.empty()) {
    const double hz = mean_clock_hz(record);
    add(data, labels.clock, hz);
    if (model::row_of(record.kind).is_on_device) {
      add(data, labels.clock_scaling,
          hz / static_cast<double>(data.device->get_sm_default_clock_rate()));
    }
  }
  if (data.context.share && data.record.measurements.size() == 1) {
    static const label precision =
        make_label("nv/budget/precision", "Precision",
                   "Half the width of the mean's 95% interval, relative to the mean", "percentage",
                   shown::yes);
    add(data, precision, record.precision().value_or(unknown));
  }
  if (taken.is_makeshift) {
    data.warn(model::warning_of::unsteady,
              "Sampling ended before the times were steady, so the mean is of samples that would "
              "otherwise have been set aside.");
  }
  add_doubts(data, record, taken.is_too_short);
  return record;
}

void summarize_times(const std::vector<double> &seconds, const time_labels &labels,
                     detail::state_data &data) {
  add_times(data, labels, seconds, estimate_of(seconds));
}

} // namespace nvbench::measure
