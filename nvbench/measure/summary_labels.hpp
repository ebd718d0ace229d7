// The tags, names and descriptions of the built-in summaries.
#pragma once

#include <nvbench/model/state_record.hpp>

namespace nvbench::measure {

using label = const model::summary_label *;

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
};

const measurement_labels &labels_of(model::measurement_kind kind);

} // namespace nvbench::measure
