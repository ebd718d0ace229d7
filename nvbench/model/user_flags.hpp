#pragma once

#include <nvbench/model/value.hpp>

#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace nvbench::detail {

struct flag_data {
  std::string name;
  /// It has the flag's type. A switch holds the integer 0 or 1.
  model::value fallback;
  std::string help;
  std::optional<std::pair<model::value, model::value>> range{};
  std::vector<std::string> choices{};
  bool is_switch = false;
};

} // namespace nvbench::detail

namespace nvbench::model {

/// In the order declared. Equal declarations, as from a header, count once.
const std::deque<detail::flag_data> &declared_flags();

/// Declares `flag` in place of any of its name, as when a notebook's cell is run again.
void redeclare_flag(detail::flag_data flag);

/// Makes `given` what the flags' getters return, and the fallbacks for the rest.
void set_flag_values(const named_values &given);
const named_values &flag_values();

} // namespace nvbench::model
