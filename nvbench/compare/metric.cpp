#include <nvbench/compare/metric.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace nvbench::compare {
namespace {

using model::measurement_kind;
using model::state_record;
using model::summary_record;

/// A series of times, and the tags that describe it.
struct timed_series {
  std::string_view metric_name;
  measurement_kind kind;
  timer timed_by;
  std::string_view mean_tag;
  std::string_view noise_tag;
  std::string_view count_tag;
  std::string_view clock_tag;
  /// The start of the tags of figures that are a constant over its mean.
  std::string_view rate_prefix;
};

constexpr timed_series cold_series{"cold",
                                   measurement_kind::cold,
                                   timer::events,
                                   "nv/cold/time/gpu/mean",
                                   "nv/cold/time/gpu/stdev/relative",
                                   "nv/cold/sample_size",
                                   "nv/cold/sm_clock_rate/mean",
                                   "nv/cold/bw/"};
constexpr timed_series cpu_only_series{"cpu",
                                       measurement_kind::cpu_only,
                                       timer::host,
                                       "nv/cpu_only/time/cpu/mean",
                                       "nv/cpu_only/time/cpu/stdev/relative",
                                       "nv/cpu_only/sample_size",
                                       "",
                                       "nv/cpu_only/bw/"};
constexpr std::array<timed_series, 4> all_series{
    {cold_series,
     cpu_only_series,
     {"cpu", measurement_kind::cold, timer::host, "nv/cold/time/cpu/mean",
      "nv/cold/time/cpu/stdev/relative", "nv/cold/sample_size", "nv/cold/sm_clock_rate/mean", ""},
     {"batch", measurement_kind::batch, timer::batch, "nv/batch/time/gpu/mean",
      "nv/batch/time/gpu/stdev/relative", "nv/batch/sample_size", "nv/batch/sm_clock_rate/mean",
      ""}}};

std::optional<double> finite_figure(const summary_record *summary) {
  const auto number =
      summary != nullptr && summary->figure ? model::to_number(*summary->figure) : std::nullopt;
  return number && std::isfinite(*number) ? number : std::nullopt;
}

const summary_record *find_metric(const std::string &name, const state_record &state) {
  for (const auto &series : all_series) {
    const bool is_named =
        series.metric_name == name || (name == "cold" && series.kind == measurement_kind::cpu_only);
    if (const auto *mean = is_named ? model::find_summary(state, series.mean_tag) : nullptr) {
      return mean;
    }
  }
  if (const auto *tagged = model::find_summary(state, name)) {
    return tagged;
  }
  const auto headed = std::find_if(state.summaries.begin(), state.summaries.end(),
                                   [&](const auto &each) { return each.label->name == name; });
  return headed == state.summaries.end() ? nullptr : &*headed;
}

const model::measurement_record *find_record(const state_record &state, measurement_kind kind) {
  const auto found = std::find_if(state.measurements.begin(), state.measurements.end(),
                                  [&](const auto &each) { return each.kind == kind; });
  return found == state.measurements.end() ? nullptr : &*found;
}

reading read_series(const timed_series &series, const state_record &state) {
  const auto figure = [&](std::string_view tag) {
    return finite_figure(model::find_summary(state, tag));
  };
  const double clock_hz = figure(series.clock_tag).value_or(0);
  if (const auto *record = find_record(state, series.kind)) {
    const bool is_hosts_view =
        series.kind == measurement_kind::cold && series.timed_by == timer::host;
    if (const auto &samples = is_hosts_view ? record->host_samples : record->samples;
        !samples.empty()) {
      const std::vector<double> seconds(samples.begin(), samples.end());
      const std::vector<model::clock_run> one_clock{{seconds.size(), clock_hz}};
      return read_samples(series.timed_by, seconds,
                          is_hosts_view || record->clocks.empty() ? one_clock : record->clocks);
    }
  }
  // NVBench times one batch, which shows no spread and has no clock.
  if (series.kind == measurement_kind::batch &&
      model::find_summary(state, series.noise_tag) == nullptr) {
    return read_series(cold_series, state);
  }
  return read_summary(series.timed_by,
                      {figure(series.mean_tag).value_or(0), figure(series.count_tag).value_or(0),
                       figure(series.noise_tag).value_or(-1), clock_hz});
}

} // namespace

std::optional<labelled_reading> read_metric(const metric &wanted, const state_record &state) {
  const auto *summary = find_metric(wanted.name, state);
  const auto mean = finite_figure(summary);
  if (!mean) {
    return std::nullopt;
  }
  labelled_reading found{{}, summary->label};
  const auto &tag = summary->label->tag;
  bool is_rate = summary->label->hint == "item_rate" || summary->label->hint == "byte_rate";
  for (const auto &series : all_series) {
    const bool is_its_rate = !series.rate_prefix.empty() && tag.rfind(series.rate_prefix, 0) == 0;
    if (is_its_rate || tag == series.mean_tag) {
      found.taken = read_series(series, state);
      found.series = find_record(state, series.kind);
      is_rate = is_its_rate;
    }
  }
  found.taken.mean = *mean;
  found.taken.is_higher_better = wanted.is_higher_better.value_or(is_rate);
  return found;
}

} // namespace nvbench::compare
