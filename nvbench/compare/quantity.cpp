#include <nvbench/compare/quantity.hpp>

#include <fmt/format.h>
#include <nvbench/model/visits.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

namespace nvbench::compare {
namespace {

using model::state_record;
using model::summary_record;

/// A series of times. Every measurement names its summaries by one pattern.
struct timed_series {
  std::string_view measurement;
  bool is_on_host = false;

  [[nodiscard]] std::string tag(std::string_view rest) const {
    return fmt::format("nv/{}/{}", measurement, rest);
  }
  [[nodiscard]] std::string time_tag(std::string_view statistic) const {
    return tag(fmt::format("time/{}/{}", is_on_host ? "cpu" : "gpu", statistic));
  }
};

constexpr timed_series cold_series{"cold", false};
constexpr timed_series cpu_only_series{"cpu_only", true};

constexpr std::array<std::pair<std::string_view, double>, 3> quantiles{
    {{"q1", 0.25}, {"median", 0.5}, {"q3", 0.75}}};

std::optional<double> finite_figure(const state_record &state, std::string_view tag) {
  const auto number = model::find_figure(state, tag);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

const summary_record *find_quantity(const std::string &name, const state_record &state) {
  const bool is_quantile = std::any_of(quantiles.begin(), quantiles.end(),
                                       [&](const auto &each) { return each.first == name; });
  const auto statistic = is_quantile ? std::string_view{name} : "mean";
  const auto named = name == "cpu" ? timed_series{"cold", true}
                     : is_quantile ? cold_series
                                   : timed_series{name, false};
  const auto *found = model::find_summary(state, named.time_tag(statistic));
  if (found == nullptr && named.measurement == "cold") {
    found = model::find_summary(state, cpu_only_series.time_tag(statistic));
  }
  if (found == nullptr) {
    found = model::find_summary(state, name);
  }
  if (found != nullptr) {
    return found;
  }
  const auto headed = std::find_if(state.summaries.begin(), state.summaries.end(),
                                   [&](const auto &each) { return each.label->name == name; });
  return headed == state.summaries.end() ? nullptr : &*headed;
}

/// What one or more visits added to a series. Where samples are not stored, it has only a summary.
struct series_part {
  series_summary summary;
  std::vector<double> seconds;
  std::vector<model::clock_run> clocks;
};

/// Visits within one process share whatever sets that process apart, so they make one run.
std::vector<series_part> split_by_process(const series_part &whole,
                                          const std::vector<model::visit_record> &visits) {
  std::vector<std::size_t> clock_of_sample;
  for (std::size_t i = 0; i < whole.clocks.size(); ++i) {
    const auto left = whole.seconds.size() - clock_of_sample.size();
    clock_of_sample.insert(clock_of_sample.end(),
                           std::min<std::size_t>(whole.clocks[i].samples, left), i);
  }
  std::map<std::uint32_t, series_part> parts;
  std::size_t next = 0;
  for (const auto &visit : visits) {
    if (visit.samples == 0) {
      continue;
    }
    auto &[summary, seconds, clocks] = parts[visit.process];
    summary.count += static_cast<double>(visit.samples);
    const double weight = static_cast<double>(visit.samples) / summary.count;
    summary.mean_seconds += weight * (visit.mean - summary.mean_seconds);
    summary.clock_hz += weight * (visit.clock_hz - summary.clock_hz);
    summary.noise = whole.summary.noise;
    const auto first = next;
    const auto end = first + std::min<std::size_t>(visit.samples, whole.seconds.size() - first);
    for (; next < end; ++next) {
      seconds.push_back(whole.seconds[next]);
      if (next < clock_of_sample.size()) {
        if (next == first || clock_of_sample[next] != clock_of_sample[next - 1]) {
          clocks.push_back({0, whole.clocks[clock_of_sample[next]].hz});
        }
        ++clocks.back().samples;
      }
    }
  }
  std::vector<series_part> found;
  found.reserve(parts.size());
  for (auto &each : parts) {
    found.push_back(std::move(each.second));
  }
  return found;
}

measured_mean read_part(timer timed_by, const series_part &part, std::optional<double> fraction) {
  if (part.seconds.empty()) {
    return fraction ? measured_mean{} : read_summary(timed_by, part.summary);
  }
  const std::vector<model::clock_run> one_clock{{part.seconds.size(), part.summary.clock_hz}};
  auto taken = read_samples(timed_by, part.seconds, part.clocks.empty() ? one_clock : part.clocks);
  if (fraction) {
    take_quantile(part.seconds, *fraction, taken);
  }
  return taken;
}

/// Its mean, or its quantile at that fraction.
labelled_mean read_series(const timed_series &series, const model::measurement_record &record,
                          const state_record &state, std::optional<double> fraction) {
  const auto timed_by = series.is_on_host                ? timer::host
                        : model::is_batched(record.kind) ? timer::batch
                                                         : timer::events;
  const bool is_hosts_view = series.is_on_host && model::row_of(record.kind).is_on_device;
  const auto &samples = is_hosts_view ? record.host_samples : record.samples;
  const auto noise_tag = series.time_tag("stdev/relative");
  // NVBench times one batch, which shows no spread and has no clock.
  if (const auto &first = state.measurements.front();
      samples.empty() && timed_by == timer::batch && first.kind == model::measurement_kind::cold &&
      model::find_summary(state, noise_tag) == nullptr) {
    return read_series(cold_series, first, state, fraction);
  }
  const series_part whole{
      {finite_figure(state, series.time_tag("mean")).value_or(0),
       finite_figure(state, series.tag("sample_size")).value_or(0),
       finite_figure(state, noise_tag).value_or(-1),
       finite_figure(state, model::row_of(record.kind).clock_tag()).value_or(0)},
      {samples.begin(), samples.end()},
      is_hosts_view ? std::vector<model::clock_run>{} : record.clocks};
  labelled_mean found{read_part(timed_by, whole, fraction)};
  // A visit's own record holds only the mean of the series' main clock.
  if (!record.visits.empty() && (!samples.empty() || !(is_hosts_view || fraction))) {
    if (const auto parts = split_by_process(whole, record.visits); parts.size() > 1) {
      for (const auto &part : parts) {
        found.by_process.push_back(read_part(timed_by, part, fraction));
      }
    }
  }
  return found;
}

/// A rate is a constant over the mean time, and so has its spread.
void turn_into_rate(double constant, measured_mean &taken) {
  taken.mean = constant / taken.mean;
  taken.is_rate = true;
  if (auto &core = taken.core) {
    core->without_spikes = 1 / core->without_spikes;
    core->bulk = 1 / core->bulk;
  }
}

template <typename Change>
void change_each_view(labelled_mean &found, Change change) {
  change(found.taken);
  std::for_each(found.by_process.begin(), found.by_process.end(), change);
}

std::optional<double> fraction_of(const timed_series &series, const std::string &tag) {
  const auto *const found = std::find_if(quantiles.begin(), quantiles.end(), [&](const auto &each) {
    return tag == series.time_tag(each.first);
  });
  return found == quantiles.end() ? std::nullopt : std::optional{found->second};
}

launching launching_of(const model::measurement_record &record, const state_record &state) {
  using kind = model::measurement_kind;
  if (record.kind != kind::cold && record.kind != kind::batch) {
    return {};
  }
  return {finite_figure(state, model::launches_per_call_tag).value_or(0),
          record.kind == kind::cold && record.has_method && !record.is_gated,
          record.kind == kind::batch && finite_figure(state, model::host_bound_tag)};
}

} // namespace

std::optional<labelled_mean> read_quantity(const model::quantity &wanted,
                                           const state_record &state) {
  const auto *summary = find_quantity(wanted.name, state);
  const auto mean =
      summary != nullptr && summary->figure ? model::to_number(*summary->figure) : std::nullopt;
  if (!mean || !std::isfinite(*mean)) {
    return std::nullopt;
  }
  labelled_mean found;
  const auto &tag = summary->label->tag;
  bool is_rate = summary->label->hint == "item_rate" || summary->label->hint == "byte_rate";
  for (const auto &record : state.measurements) {
    const timed_series own{name_of(record.kind), !model::row_of(record.kind).is_on_device};
    const timed_series hosts{own.measurement, true};
    const auto &series = tag.rfind(hosts.time_tag(""), 0) == 0 ? hosts : own;
    const bool is_its_rate = tag.rfind(own.tag("bw/"), 0) == 0;
    const bool is_its_mean = tag == series.time_tag("mean");
    const auto fraction = is_its_mean ? std::nullopt : fraction_of(series, tag);
    if (is_its_rate || is_its_mean || fraction) {
      found = read_series(series, record, state, fraction);
      found.series = &record;
      is_rate = is_its_rate;
      change_each_view(found, [&](measured_mean &each) {
        each.has_cpu_clock = own.is_on_host && each.clock_hz > 0;
        allow_for(launching_of(record, state), each);
        if (is_rate) {
          turn_into_rate(*mean * record.mean, each);
        }
      });
      break;
    }
  }
  for (const double each : model::figures_by_visit(*summary)) {
    if (found.series == nullptr && std::isfinite(each)) {
      found.by_process.emplace_back().mean = each;
    }
  }
  found.label = summary->label;
  found.taken.mean = *mean;
  change_each_view(found, [&](measured_mean &each) {
    each.is_rough = state.is_dropped;
    each.may_miss_work = model::has_warning(state, model::warning_of::nothing_ran) ||
                         model::has_warning(state, model::warning_of::untimed_work);
    each.is_higher_better = wanted.is_higher_better.value_or(is_rate);
  });
  return found;
}

std::vector<std::string> quantity_names(const state_record &state) {
  std::vector<std::string> names;
  const auto offer = [&](const std::string &name) {
    const auto *found = find_quantity(name, state);
    if (found != nullptr && found->figure && model::to_number(*found->figure) &&
        std::find(names.begin(), names.end(), name) == names.end()) {
      names.push_back(name);
    }
  };
  for (const auto &name : model::time_quantities()) {
    offer(name);
  }
  for (const auto &each : state.summaries) {
    offer(each.label->name.value_or(each.label->tag));
  }
  for (const auto &each : state.summaries) {
    offer(each.label->tag);
  }
  return names;
}

} // namespace nvbench::compare
