#include <nvbench/report/html_sketch.hpp>

#include <nvbench/report/base64.hpp>
#include <nvbench/report/html_page.hpp>
#include <nvbench/stats/description.hpp>
#include <nvbench/stats/moments.hpp>

#include <algorithm>
#include <cmath>

namespace nvbench::report {
namespace {

/// Maps the span that a chart shows to the bytes 1 to 254. 0 is below it, and 255 above.
struct byte_scale {
  double low;
  double high;

  [[nodiscard]] bool holds(double number) const { return number >= low && number <= high; }
  [[nodiscard]] double share(double number) const {
    return high > low ? (number - low) / (high - low) : 0.5;
  }
  char operator()(double number) const {
    return static_cast<char>(holds(number)  ? 1 + std::lround(253 * share(number))
                             : number < low ? 0
                                            : 255);
  }
};

/// One sample at a hundred times the rest would flatten all others into a line.
byte_scale span_without_outliers(std::vector<double> seconds, const stats::description &described) {
  const auto at_rank = [&](std::size_t rank) {
    const auto ranked = seconds.begin() + static_cast<std::ptrdiff_t>(rank);
    std::nth_element(seconds.begin(), ranked, seconds.end());
    return *ranked;
  };
  const auto tail = seconds.size() / 50;
  const double low = at_rank(tail);
  const double high = at_rank(seconds.size() - 1 - tail);
  const double reach = std::max(high - low, 0.01 * described.median);
  return {std::max(described.min, low - reach), std::min(described.max, high + reach)};
}

void write_histogram(json_writer &json, const std::vector<double> &seconds,
                     const byte_scale &span) {
  constexpr std::size_t bins = 36;
  std::vector<std::size_t> counts(bins);
  std::size_t outside = 0;
  for (const double each : seconds) {
    ++(span.holds(each)
           ? counts[std::min(static_cast<std::size_t>(span.share(each) * bins), bins - 1)]
           : outside);
  }
  json.key("bins").write_all(counts);
  json.key("outside").write(outside);
}

/// A byte for each sample if they are few, and otherwise the least, mean and greatest of each
/// group.
void write_course(json_writer &json, const std::vector<double> &numbers, const byte_scale &span,
                  std::size_t most_points) {
  const bool is_grouped = numbers.size() > most_points;
  const auto groups = is_grouped ? most_points / 3 : numbers.size();
  std::string bytes;
  for (std::size_t i = 0; i < groups; ++i) {
    const auto first = i * numbers.size() / groups;
    const stats::sample_view group{numbers.data() + first,
                                   (i + 1) * numbers.size() / groups - first};
    const auto [least, greatest] = std::minmax_element(group.begin(), group.end());
    bytes += span(*least);
    if (is_grouped) {
      bytes += {span(std::clamp(stats::moments{group}.mean(), *least, *greatest)), span(*greatest)};
    }
  }
  write_rounded(json.key("low"), span.low);
  write_rounded(json.key("high"), span.high);
  json.key("isGrouped").write(is_grouped);
  json.key("course").write_plain(to_base64(bytes));
}

void write_clocks(json_writer &json, const model::measurement_record &taken,
                  std::size_t most_points) {
  std::vector<double> clocks;
  for (const auto &run : taken.clocks) {
    clocks.insert(clocks.end(), run.samples, run.hz);
  }
  if (clocks.empty()) {
    return;
  }
  const auto [least, greatest] = std::minmax_element(clocks.begin(), clocks.end());
  json.key("clock").object(page_layout, [&, span = byte_scale{*least, *greatest}] {
    write_course(json, clocks, span, span.high > span.low ? most_points : 3);
  });
}

} // namespace

void write_sketch(json_writer &json, const model::measurement_record &taken,
                  std::size_t most_points) {
  const std::vector<double> seconds(taken.samples.begin(), taken.samples.end());
  const auto described = stats::describe(seconds);
  const auto span = span_without_outliers(seconds, described);
  json.object(page_layout, [&] {
    json.key("quartiles").array(page_layout, [&] {
      for (const double each :
           {described.min, described.q1, described.median, described.q3, described.max}) {
        write_rounded(json, each);
      }
    });
    write_histogram(json, seconds, span);
    write_course(json, seconds, span, most_points);
    write_clocks(json, taken, most_points);
  });
}

} // namespace nvbench::report
