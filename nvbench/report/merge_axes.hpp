#pragma once

#include <nvbench/model/axis.hpp>

#include <vector>

namespace nvbench::report {

/// An axis with every value of `parts`, which have one name and kind. Values keep the order in
/// which they first appear, except that rising numbers still rise, and types stay as declared.
/// A zipped axis comes back without values, which only its whole zip can order.
model::axis union_of(const std::vector<const model::axis *> &parts);

} // namespace nvbench::report
