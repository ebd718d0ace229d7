#pragma once

#include <nvbench/stats/sample_view.hpp>

#include <cstddef>
#include <optional>

namespace nvbench::stats {

/// A series cut into runs of consecutive samples, seen through the means of those runs.
struct batch_means {
  std::size_t count{};
  double stdev{};
  /// Between neighbouring batches.
  double correlation{};
};

/// A mean, and how far it may be from that of an endless run.
struct mean_estimate {
  double mean{};
  double standard_error{};
  /// Of the standard error, for Student's t. Not always whole.
  double degrees_of_freedom{};
  /// What the standard error rests on.
  batch_means batches;
};

/// Allows for serial correlation, in linear time. Absent for fewer than three samples.
[[nodiscard]] std::optional<mean_estimate> estimate_mean(sample_view samples);

} // namespace nvbench::stats
