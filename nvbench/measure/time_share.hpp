// The running state's share of a run's time budget, which its series of samples divide.
#pragma once

#include <optional>

namespace nvbench::measure {

/// Seconds from now. Either may be negative.
struct time_share {
  /// Sampling ends here, whether or not its criterion is met.
  double limit = 0;
  /// No later state needs this much of it, so sampling goes on past its criterion until here.
  double spare = 0;
};

/// Holds until the next call. Nothing lifts the limit.
void set_time_share(std::optional<time_share> share);

[[nodiscard]] bool has_time_share();

/// Says how many series the state will take, if more than one.
void divide_time_share(int series_count);

/// An even part of what is left, for a series that starts now.
std::optional<time_share> take_time_share();

} // namespace nvbench::measure
