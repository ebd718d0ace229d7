// How every report of a comparison words a change.
#pragma once

#include <nvbench/compare/verdict.hpp>

#include <fmt/format.h>

#include <string>

namespace nvbench::report {

/// As `+2.50%`; empty if there is none.
inline std::string change_text(const compare::judgement &judged) {
  return judged.change ? fmt::format("{:+.2f}%", 100 * *judged.change) : "";
}

/// As `[+1.90%, +3.10%]`; empty if there is none.
inline std::string range_text(const compare::judgement &judged) {
  return judged.range ? fmt::format("[{:+.2f}%, {:+.2f}%]", 100 * judged.range->low,
                                    100 * judged.range->high)
                      : "";
}

/// Why the verdict is ambiguous; empty if it is not.
inline std::string reason_text(const compare::judgement &judged) {
  const std::string reason{name_of(judged.reason)};
  return judged.reason == compare::doubt::clock
             ? fmt::format("{} by {:+.1f}%", reason, 100 * judged.clock_change)
             : reason;
}

} // namespace nvbench::report
