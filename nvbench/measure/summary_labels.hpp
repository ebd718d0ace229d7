// The tags, names and descriptions of the built-in summaries.
#pragma once

#include <nvbench/model/state_record.hpp>

namespace nvbench::measure {

using label = const model::summary_label *;

enum class shown : bool { no, yes };

label make_label(std::string tag, std::string name, std::string description, std::string hint,
                 shown is_shown = shown::no);

struct time_labels {
  label min, max, mean, stdev, noise, q1, median, q3, iqr, relative_iqr, interval_low,
      interval_high;
};

struct measurement_labels {
  label sample_size;
  /// The host's times of cold samples, and how many there are.
  time_labels host_time;
  label host_sample_size;
  time_labels time;
  label item_rate, byte_rate, utilization;
  label walltime, clock, clock_scaling;
  label floor;
};

const measurement_labels &labels_of(model::measurement_kind kind);
const time_labels &kernel_sum_labels();

} // namespace nvbench::measure
