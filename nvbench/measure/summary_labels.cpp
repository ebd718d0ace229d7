#include <nvbench/measure/summary_labels.hpp>

#include <fmt/format.h>

#include <array>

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

measurement_labels make_labels(const std::string &prefix, std::string_view counted,
                               const time_labels &time) {
  return {make_label(prefix + "/sample_size", "Samples", fmt::format("Number of {}", counted),
                     "sample_size", shown::yes),
          {},
          nullptr,
          time,
          make_label(prefix + "/bw/item_rate", "Elem/s", "Declared elements over the mean time",
                     "item_rate", shown::yes),
          make_label(prefix + "/bw/global/bytes_per_second", "GlobalMem BW",
                     "Declared bytes read and written over the mean time", "byte_rate", shown::yes),
          make_label(prefix + "/bw/global/utilization", "BWUtil",
                     "That bandwidth over the peak of the device's memory", "percentage",
                     shown::yes),
          make_label(prefix + "/walltime", "Walltime", "Wall time that this measurement took",
                     "duration"),
          make_label(prefix + "/sm_clock_rate/mean", "Clock Rate", "Mean SM clock over the samples",
                     "frequency"),
          make_label(prefix + "/sm_clock_rate/scaling/percent", "Clock Scaling",
                     "That clock over the device's default", "percentage"),
          make_label(prefix + "/time/gpu/floor", "Floor",
                     "What an empty kernel reads when it is timed in this way", "duration")};
}

label relabel(label original, const std::string &name, shown is_shown) {
  return make_label(original->tag, name, original->description.value_or(""),
                    original->hint.value_or(""), is_shown);
}

/// For a state's further measurements, whose rates must not be taken for the cold ones.
measurement_labels with_rates_named(const std::string &word, shown is_shown,
                                    measurement_labels labels) {
  labels.item_rate = relabel(labels.item_rate, word + " Elem/s", is_shown);
  labels.byte_rate = relabel(labels.byte_rate, word + " BW", is_shown);
  labels.utilization = relabel(labels.utilization, word + " BWUtil", shown::no);
  return labels;
}

measurement_labels make_graph_labels() {
  auto labels =
      make_labels("nv/graph", "timed launches replayed from a graph",
                  make_time_labels("nv/graph/time/gpu", "Graph GPU",
                                   "time per launch in a graph, by CUDA events", shown::no));
  labels.sample_size = relabel(labels.sample_size, "Graph Samples", shown::no);
  return with_rates_named("Graph", shown::yes, labels);
}

measurement_labels make_kernel_labels() {
  auto labels = make_labels(
      "nv/kernel", "traced launches",
      make_time_labels("nv/kernel/time/gpu", "Kernel Span",
                       "time from the start of a launch's device work to its end", shown::no));
  labels.sample_size = relabel(labels.sample_size, "Kernel Samples", shown::no);
  return with_rates_named("Kernel", shown::yes, labels);
}

measurement_labels make_cold_labels() {
  auto labels =
      make_labels("nv/cold", "isolated launches",
                  make_time_labels("nv/cold/time/gpu", "GPU Time",
                                   "time of one isolated launch, by CUDA events", shown::yes));
  labels.host_time =
      make_time_labels("nv/cold/time/cpu", "CPU Time",
                       "host time from one isolated launch to its completion", shown::yes);
  labels.host_sample_size =
      make_label("nv/cold/time/cpu/sample_size", "CPU Samples",
                 "Number of isolated launches that were also timed on the host", "sample_size");
  return labels;
}

} // namespace

const measurement_labels &labels_of(model::measurement_kind kind) {
  static const std::array<measurement_labels, 5> labels{
      make_cold_labels(),
      with_rates_named(
          "Batch", shown::no,
          make_labels("nv/batch", "back-to-back launches",
                      make_time_labels("nv/batch/time/gpu", "Batch GPU",
                                       "time per launch in a batch, by CUDA events", shown::no))),
      make_labels("nv/cpu_only", "calls",
                  make_time_labels("nv/cpu_only/time/cpu", "CPU Time",
                                   "time of one call, on the host's clock", shown::yes)),
      make_graph_labels(), make_kernel_labels()};
  return labels[static_cast<std::size_t>(kind)];
}

const time_labels &kernel_sum_labels() {
  static const auto labels =
      make_time_labels("nv/kernel/time/sum", "Kernel Sum",
                       "sum of the times of a launch's kernels, copies and memsets", shown::no);
  return labels;
}

} // namespace nvbench::measure
