// Samples that are not of a series' steady state. docs/method/stopping.md gives the rules and their
// reasons.
#pragma once

#include <nvbench/stats/sample_view.hpp>

#include <cstddef>
#include <vector>

namespace nvbench::stats {

struct unsteady_samples {
  /// How many of the first samples came before the times were steady.
  std::size_t warm_up = 0;
  /// The positions of later spikes that did not recur, in rising order.
  std::vector<std::size_t> outliers;

  [[nodiscard]] std::size_t count() const { return warm_up + outliers.size(); }
  /// The others, of the series or of one that runs beside it.
  [[nodiscard]] std::vector<double> remove_from(sample_view samples) const;
};

/// Each sample is the mean of that many launches. Under ten samples, none is found.
[[nodiscard]] unsteady_samples find_unsteady(sample_view samples, std::size_t launches_per_sample);

/// Whether the last sample is clearly under all of the first half, as when a warm-up has just ended
/// and `find_unsteady` cannot tell yet.
bool is_still_falling(sample_view samples);

} // namespace nvbench::stats
