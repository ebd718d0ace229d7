// Which of a state's figures is compared.
#pragma once

#include <nvbench/compare/reading.hpp>
#include <nvbench/model/state_record.hpp>

#include <optional>
#include <string>
#include <vector>

namespace nvbench::compare {

struct metric {
  /// A measurement, as `cold` (a CPU-only state's CPU time) or `batch`; `cpu`; or a summary's tag
  /// or heading.
  std::string name = "cold";
  /// Unset: higher is better for rates and for utilization.
  std::optional<bool> is_higher_better;
};

struct labelled_reading {
  reading taken;
  const model::summary_label *label = nullptr;
  /// The series behind it, if the state has a record of that.
  const model::measurement_record *series = nullptr;
};

/// Absent if the state has no finite number for the metric.
std::optional<labelled_reading> read_metric(const metric &wanted, const model::state_record &state);

/// The names of the metrics that the state has: its measurements, then headings, then tags.
std::vector<std::string> metric_names(const model::state_record &state);

} // namespace nvbench::compare
