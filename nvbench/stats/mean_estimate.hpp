#pragma once

#include <nvbench/stats/batch_means.hpp>
#include <nvbench/stats/sample_view.hpp>

#include <optional>

namespace nvbench::stats {

/// A mean, and how far it may be from that of an endless run.
struct mean_estimate {
  double mean{};
  double standard_error{};
  /// Of the standard error, for Student's t. At least 2, and not always whole.
  double degrees_of_freedom{};
  /// The shortest batches looked at, which tell whether the series is long enough to judge.
  batch_scatter shortest_batches;
};

/// Allows for serial correlation and heavy tails, in linear time; docs/stopping.md says how.
/// Absent for fewer than three samples.
[[nodiscard]] std::optional<mean_estimate> estimate_mean(sample_view samples);

} // namespace nvbench::stats
