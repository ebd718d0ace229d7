#pragma once

#include <nvbench/named_values.cuh>

#include <string>
#include <string_view>

namespace nvbench {

/// One figure of a state, and one column of its table.
///
/// Reports read the keys `name` (the heading), `description`, `hint` (the unit), `hide` (present:
/// not shown in tables) and `value`. Other keys go to JSON only.
struct summary : named_values {
  summary() = default;
  explicit summary(std::string_view tag) : m_tag{tag} {}

  [[nodiscard]] const std::string &get_tag() const { return m_tag; }
  void set_tag(std::string_view tag) { m_tag = tag; }

private:
  std::string m_tag;
};

} // namespace nvbench
