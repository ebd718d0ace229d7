#include <nvbench/model/visits.hpp>

#include <nvbench/stats/description.hpp>
#include <nvbench/stats/moments.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace nvbench::model {
namespace {

using figures_by_tag = std::map<std::string, double, std::less<>>;

template <typename Item>
void append_all(std::vector<Item> &to, const std::vector<Item> &more) {
  to.insert(to.end(), more.begin(), more.end());
}

/// The 95% interval for the mean of visits' means.
class interval_of_visits {
public:
  void add(double mean, double own_width) {
    m_means.add(mean);
    m_widths.add(own_width);
  }

  [[nodiscard]] double mean() const { return m_means.mean(); }

  /// A few visits can agree by luck, so it is no narrower than their own intervals allow.
  [[nodiscard]] stats::interval get() const {
    const auto count = static_cast<double>(m_means.count());
    const double reach =
        std::max(stats::half_width({mean(), m_means.stdev(), std::max(count - 1, 1.0), {}}),
                 m_widths.mean() / 2) /
        std::sqrt(count);
    return {mean() - reach, mean() + reach};
  }

private:
  stats::moments m_means;
  stats::moments m_widths;
};

/// A repetition's row may already hold several visits, whose processes count on from `process`.
std::vector<visit_record> visits_in(std::uint32_t process, const measurement_record &taken) {
  if (auto several = taken.visits; !several.empty()) {
    std::for_each(several.begin(), several.end(), [&](auto &each) { each.process += process; });
    return several;
  }
  visit_record made{process, taken.sample_count(), taken.mean};
  for (const auto &run : taken.clocks) {
    made.clock_hz +=
        run.hz * (static_cast<double>(run.samples) / static_cast<double>(made.samples));
  }
  return {made};
}

void add_samples(const measurement_record &taken, measurement_record &all) {
  append_all(all.samples, taken.samples);
  append_all(all.host_samples, taken.host_samples);
  // Clocks cover every sample, or none.
  if (all.clocks.empty() || taken.clocks.empty()) {
    all.clocks.clear();
  } else {
    append_all(all.clocks, taken.clocks);
  }
  all.absent_samples += taken.absent_samples;
  all.is_gated = all.is_gated && taken.is_gated;
  all.throttled_samples += taken.throttled_samples;
  all.wall_seconds += taken.wall_seconds;
  all.stopped_by = taken.stopped_by == stop_reason::criterion ? all.stopped_by : taken.stopped_by;
  for (std::size_t i = 0; i < set_aside_names.size(); ++i) {
    all.set_aside.counts[i] += taken.set_aside.counts[i];
  }
}

/// The method is that of the first visit, and the reason for stopping that of any which fell short.
measurement_record pool_series(const visit_history &visits, const measurement_record &first) {
  auto all = first;
  all.visits.clear();
  interval_of_visits means;
  stats::moments host_means;
  for (const auto &[process, record] : visits) {
    const auto taken = std::find_if(record.measurements.begin(), record.measurements.end(),
                                    [&](const auto &each) { return each.kind == first.kind; });
    if (taken == record.measurements.end()) {
      continue;
    }
    append_all(all.visits, visits_in(process, *taken));
    means.add(taken->mean, taken->interval ? taken->interval->high - taken->interval->low : 0);
    host_means.add(taken->host_mean.value_or(0));
    if (&*taken != &first) {
      add_samples(*taken, all);
    }
  }
  if (all.visits.size() == 1) {
    return first;
  }
  all.mean = means.mean();
  all.interval = means.get();
  all.host_mean = all.host_mean ? std::optional{host_means.mean()} : std::nullopt;
  return all;
}

/// What only the samples themselves can tell. `start` is that of their summaries' tags.
void describe_pooled(const std::string &start, const std::vector<float> &samples, double mean,
                     figures_by_tag &figures) {
  if (samples.size() < 2) {
    return;
  }
  const auto all = stats::describe(std::vector<double>(samples.begin(), samples.end()));
  const double stdev = all.stdev.value_or(0);
  const double iqr = all.q3 - all.q1;
  figures.insert({{start + "stdev/absolute", stdev},
                  {start + "stdev/relative", stdev == 0 ? 0 : stdev / mean},
                  {start + "q1", all.q1},
                  {start + "median", all.median},
                  {start + "q3", all.q3},
                  {start + "iqr/absolute", iqr},
                  {start + "iqr/relative", iqr == 0 ? 0 : iqr / all.median}});
}

/// `start` is that of the tags of a time's summaries.
stats::interval pooled_interval(const visit_history &visits, const std::string &start) {
  interval_of_visits means;
  for (const auto &each : visits) {
    const auto figure = [&](const char *end) { return find_figure(each.record, start + end); };
    if (const auto mean = figure("mean")) {
      means.add(*mean, figure("interval/high").value_or(0) - figure("interval/low").value_or(0));
    }
  }
  return means.get();
}

/// Starts the name of an extra that holds one visit's figure.
constexpr std::string_view visit_extra = "run ";

/// Each visit's counterpart to the first visit's summary at `index`, where it has a number.
std::vector<const summary_record *> counterparts(const visit_history &visits, std::size_t index) {
  const auto *label = visits.front().record.summaries[index].label;
  std::vector<const summary_record *> all;
  for (const auto &[process, record] : visits) {
    const auto &own = record.summaries;
    // By position where possible, since a benchmark may use a tag twice.
    const auto *found = index < own.size() && own[index].label == label
                            ? &own[index]
                            : find_summary(record, label->tag);
    if (found != nullptr && found->figure && to_number(*found->figure)) {
      all.push_back(found);
    }
  }
  return all;
}

/// A comparison has no samples for such a figure, and so needs the spread between its visits.
bool lacks_samples(std::string_view tag) {
  const auto last = tag.substr(tag.rfind('/') + 1);
  return tag.rfind("nv/", 0) != 0 || tag.rfind("nv/cupti/", 0) == 0 || last == "min" ||
         last == "max";
}

void keep_each_figure(const std::vector<const summary_record *> &parts, summary_record &pooled) {
  auto &extras = pooled.extras;
  extras.resize(extras.size() - figures_by_visit(pooled).size());
  std::size_t count = 0;
  for (const auto *part : parts) {
    auto figures = figures_by_visit(*part);
    figures.resize(std::max<std::size_t>(figures.size(), 1), to_number(*part->figure).value_or(0));
    for (const double each : figures) {
      extras.push_back({std::string{visit_extra} + std::to_string(++count), each});
    }
  }
}

/// The figure of `parts` for all visits. Floats are averaged. Of a benchmark's own integers and
/// texts, the first stands.
value pool_figure(const visit_history &visits, const std::vector<const summary_record *> &parts,
                  const summary_record &of_first) {
  const auto *label = of_first.label;
  const auto &first = *of_first.figure;
  std::vector<double> numbers;
  numbers.reserve(parts.size());
  for (const auto *each : parts) {
    numbers.push_back(to_number(*each->figure).value_or(0));
  }
  const std::string &tag = label->tag;
  const bool is_ours = tag.rfind("nv/", 0) == 0;
  const auto ends_in = [&](std::string_view end) {
    return is_ours && tag.size() > end.size() && tag.substr(tag.size() - end.size()) == end;
  };
  const stats::moments all{numbers};
  if (!std::holds_alternative<double>(first)) {
    return ends_in("/sample_size") ? value{std::int64_t{std::llround(all.sum())}} : first;
  }
  if (ends_in("/interval/low") || ends_in("/interval/high")) {
    const auto range = pooled_interval(visits, tag.substr(0, tag.rfind("interval/")));
    return ends_in("/low") ? range.low : range.high;
  }
  if (ends_in("/min") || ends_in("/max")) {
    const auto [least, most] = std::minmax_element(numbers.begin(), numbers.end());
    return ends_in("/min") ? *least : *most;
  }
  if (is_ours && tag.find("/bw/") != std::string::npos && all.mean() > 0) {
    // Such a rate is a constant over the mean time.
    std::for_each(numbers.begin(), numbers.end(), [](double &rate) { rate = 1 / rate; });
    return 1 / stats::moments{numbers}.mean();
  }
  return ends_in("/walltime") ? all.sum() : std::isfinite(all.mean()) ? value{all.mean()} : first;
}

/// Gives the first visit each kind of warning that only later ones have.
void gather_warnings(visit_history &visits) {
  auto &first = visits.front().record;
  for (auto each = visits.begin() + 1; each != visits.end(); ++each) {
    for (const auto &warning : each->record.warnings) {
      if (std::none_of(first.warnings.begin(), first.warnings.end(),
                       [&](const auto &known) { return known.code == warning.code; })) {
        first.warnings.push_back(warning);
      }
    }
  }
}

void pool_into_first(visit_history &visits) {
  std::vector<measurement_record> series;
  figures_by_tag known;
  auto &first = visits.front().record;
  for (const auto &own : first.measurements) {
    const auto &row = row_of(own.kind);
    const auto &all = series.emplace_back(pool_series(visits, own));
    describe_pooled(row.time_tag(""), all.samples, all.mean, known);
    describe_pooled(row.time_tag("", true), all.host_samples, all.host_mean.value_or(0), known);
    if (const auto precision = all.precision(); precision && row.is_main) {
      known["nv/budget/precision"] = *precision;
    }
  }
  auto summaries = first.summaries;
  for (std::size_t i = 0; i < summaries.size(); ++i) {
    auto &figure = summaries[i].figure;
    if (const auto found = known.find(summaries[i].label->tag); found != known.end()) {
      figure = found->second;
    } else if (figure) {
      const auto parts = counterparts(visits, i);
      figure = pool_figure(visits, parts, summaries[i]);
      if (parts.size() > 1 && lacks_samples(summaries[i].label->tag)) {
        keep_each_figure(parts, summaries[i]);
      }
    }
  }
  first.summaries = std::move(summaries);
  first.measurements = std::move(series);
  gather_warnings(visits);
}

} // namespace

std::vector<double> figures_by_visit(const summary_record &pooled) {
  std::vector<double> figures;
  for (const auto &[name, held] : pooled.extras) {
    const auto number = to_number(held);
    if (number && name == std::string{visit_extra} + std::to_string(figures.size() + 1)) {
      figures.push_back(*number);
    }
  }
  return figures;
}

state_record &pool_visits(visit_history &visits) {
  // Full visits count over a failure's own record, that over looks, and those over skips.
  const auto weight = [](const finished_visit &each) {
    return each.has_passed() ? (each.record.is_dropped ? 1 : 3)
                             : (each.record.outcome == status::failed ? 2 : 0);
  };
  int most = 0;
  std::optional<std::string> failure;
  for (const auto &each : visits) {
    most = std::max(most, weight(each));
    if (each.record.outcome == status::failed) {
      failure = each.record.reason;
    }
  }
  visits.erase(std::remove_if(visits.begin(), visits.end(),
                              [&](const auto &each) { return weight(each) != most; }),
               visits.end());
  auto &first = visits.front().record;
  if (visits.size() > 1 && visits.front().has_passed()) {
    pool_into_first(visits);
  }
  if (failure) {
    first.outcome = status::failed;
    first.reason = *failure;
  }
  first.is_dropped = first.is_dropped && first.outcome == status::passed;
  return first;
}

} // namespace nvbench::model
