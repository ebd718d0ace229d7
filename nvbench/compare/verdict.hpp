// What a comparison says of one state.
#pragma once

#include <nvbench/stats/mean_estimate.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace nvbench::compare {

/// `fast` is better and `slow` is worse, whichever way the quantity runs.
enum class verdict : std::uint8_t { fast, slow, same, ambiguous };

/// Why a verdict is ambiguous. `cpu_clock` and `tail` also explain a verdict that the change in the
/// mean belies.
enum class doubt : std::uint8_t {
  none,
  few_samples,
  few_rounds,
  no_spread,
  not_positive,
  clock,
  cpu_clock,
  tail,
  chance,
  noise,
  nothing_timed,
  rough_reference
};

inline std::string_view name_of(verdict given) {
  return std::array{"FAST", "SLOW", "SAME", "AMBG"}[static_cast<std::size_t>(given)];
}

/// A few words for a table's cell; empty for `none`.
inline std::string_view name_of(doubt reason) {
  return std::array{"",
                    "too few samples",
                    "too few rounds",
                    "no spread is known",
                    "a value is not positive",
                    "the SM clock differs",
                    "the CPU clock differs",
                    "most samples moved",
                    "could be chance",
                    "too noisy",
                    "its work may not have been timed",
                    "a race dropped it from the reference"}[static_cast<std::size_t>(reason)];
}

/// Changes are fractions of the reference: 0.05 is a new value that is 5% larger.
struct judgement {
  verdict outcome = verdict::ambiguous;
  doubt reason = doubt::none;
  /// Absent where the reference is 0.
  std::optional<double> change;
  /// Holds the change that is due to the code, 95% of the time. Absent if no spread is known.
  std::optional<stats::interval> range;
  /// The change in the SM or CPU clock; 0 if it is unknown, or within an SM clock's own noise.
  double clock_change = 0;
  /// The change in the bulk of the samples, where the reason is `tail`.
  double bulk_change = 0;
  /// The worst that the change may be at equal CPU clocks, apart from noise.
  std::optional<double> worst_change{};
};

} // namespace nvbench::compare
