#pragma once

#include <nvbench/stats/mean_estimate.hpp>
#include <nvbench/stats/sample_view.hpp>

#include <optional>

namespace nvbench::stats {

struct interval {
  double low{};
  double high{};
};

/// Half the width of the estimate's 95% interval.
[[nodiscard]] double half_width(const mean_estimate &estimate);

/// A 95% interval for the mean that allows for serial correlation; absent for under three samples.
[[nodiscard]] std::optional<interval> mean_interval(sample_view samples);

} // namespace nvbench::stats
