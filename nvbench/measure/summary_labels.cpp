#include <nvbench/measure/summary_labels.hpp>

#include <fmt/format.h>

#include <array>
#include <optional>

namespace nvbench::measure {

label make_label(std::string tag, std::string name, std::string description, std::string hint,
                 shown is_shown) {
  model::summary_label made{
      std::move(tag), std::move(name), std::move(description), std::move(hint), {}};
  if (is_shown == shown::no) {
    made.hide = "Hidden by default.";
  }
  return model::intern(std::move(made));
}

namespace {

/// `subject` ends each description, as in "Mean time of one isolated launch".
time_labels make_time_labels(const std::string &prefix, const std::string &name,
                             std::string_view subject, shown shows_noise) {
  const auto make = [&](std::string_view suffix, std::string heading, std::string_view statistic,
                        const char *hint = "duration", shown is_shown = shown::no) {
    return make_label(fmt::format("{}/{}", prefix, suffix), std::move(heading),
                      fmt::format("{} {}", statistic, subject), hint, is_shown);
  };
  return {make("min", "Min " + name, "Least"),
          make("max", "Max " + name, "Greatest"),
          make("mean", name, "Mean", "duration", shown::yes),
          make("stdev/absolute", "Stdev " + name, "Standard deviation of the"),
          make("stdev/relative", "Noise", "Standard deviation over the mean of the", "percentage",
               shows_noise),
          make("q1", "Q1 " + name, "First quartile of the"),
          make("median", "Median " + name, "Median"),
          make("q3", "Q3 " + name, "Third quartile of the"),
          make("iqr/absolute", "IQR " + name, "Interquartile range of the"),
          make("iqr/relative", "Rel IQR " + name, "Interquartile range over the median of the",
               "percentage"),
          make("interval/low", "Low " + name, "Lower end of the 95% interval for the mean"),
          make("interval/high", "High " + name, "Upper end of the 95% interval for the mean")};
}

measurement_labels make_labels(const model::kind_row &row) {
  const auto when = [](bool is_shown) { return is_shown ? shown::yes : shown::no; };
  // The default columns are NVBench's. The others have names that cannot be taken for those.
  const bool is_extra = !row.is_main && row.kind != model::measurement_kind::batch;
  const auto own = row.is_main ? "" : fmt::format("{} ", row.log_name);
  const auto shows_rates = when(row.is_main || is_extra);
  const auto time_prefix = row.tag(row.is_on_device ? "time/gpu" : "time/cpu");
  measurement_labels labels{
      make_label(row.tag("sample_size"), (is_extra ? own : "") + "Samples",
                 fmt::format("Number of {}", row.counted), "sample_size", when(!is_extra)),
      {},
      nullptr,
      make_time_labels(time_prefix, std::string{row.heading}, row.subject, when(row.is_main)),
      make_label(row.tag("bw/item_rate"), own + "Elem/s", "Declared elements over the mean time",
                 "item_rate", shows_rates),
      make_label(row.tag("bw/global/bytes_per_second"), row.is_main ? "GlobalMem BW" : own + "BW",
                 "Declared bytes read and written over the mean time", "byte_rate", shows_rates),
      make_label(row.tag("bw/global/utilization"), own + "BWUtil",
                 "That bandwidth over the peak of the device's memory", "percentage",
                 when(row.is_main)),
      make_label(row.tag("walltime"), "Walltime", "Wall time that this measurement took",
                 "duration"),
      make_label(row.clock_tag(), "Clock Rate",
                 fmt::format("Mean {} over the samples", row.clock_name()), "frequency"),
      make_label(row.tag("sm_clock_rate/scaling/percent"), "Clock Scaling",
                 "That clock over the device's default", "percentage"),
      make_label(row.time_tag("floor"), "Floor",
                 "What an empty kernel reads when it is timed in this way", "duration")};
  if (row.is_main && row.is_on_device) {
    labels.host_time =
        make_time_labels(row.tag("time/cpu"), "CPU Time",
                         "host time from one isolated launch to its completion", shown::yes);
    labels.host_sample_size =
        make_label(row.time_tag("sample_size", true), "CPU Samples",
                   "Number of isolated launches that were also timed on the host", "sample_size");
  }
  return labels;
}

} // namespace

const measurement_labels &labels_of(model::measurement_kind kind) {
  static std::array<std::optional<measurement_labels>, model::kind_table.size()> made;
  auto &labels = made.at(static_cast<std::size_t>(kind));
  return labels ? *labels : labels.emplace(make_labels(model::row_of(kind)));
}

const time_labels &kernel_sum_labels() {
  static const auto labels =
      make_time_labels("nv/kernel/time/sum", "Kernel Sum",
                       "sum of the times of a launch's kernels, copies and memsets", shown::no);
  return labels;
}

} // namespace nvbench::measure
