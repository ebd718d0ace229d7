#pragma once

#include <nvbench/model/axis.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>

namespace nvbench::report {

/// Labels that were rounded until two are the same would give two states one name.
void drop_ambiguous_labels(model::axis &labelled);

/// Finds values on an axis, and extends the axis with those that it lacks.
class axis_index {
public:
  /// `indexed` must stay where it is, and change only through this.
  explicit axis_index(model::axis &indexed);

  /// The first position of `wanted`, which has the axis's type. A type that was not active becomes
  /// so, and a value that is no power of two makes a plain axis of a power-of-two one.
  std::size_t find_or_add(const model::value &wanted);

private:
  void add(const model::value &added);

  model::axis *m_axis;
  /// By exact text.
  std::unordered_map<std::string, std::size_t> m_positions;
};

} // namespace nvbench::report
