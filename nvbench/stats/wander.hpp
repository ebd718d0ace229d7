#pragma once

#include <nvbench/stats/sample_view.hpp>

#include <cstddef>

namespace nvbench::stats {

inline constexpr std::size_t wander_stretches = 8;

/// The standard deviation of a series' level from one eighth of it to the next, beyond what the
/// noise within them explains. It is 0 unless that is clear, and for fewer than 16 values.
[[nodiscard]] double measure_wander(sample_view values);

} // namespace nvbench::stats
