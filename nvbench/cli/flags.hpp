// Every flag of the command line. The parser and `--help` are both made from this.
#pragma once

#include <nvbench/cli/options.hpp>

#include <functional>
#include <string>
#include <vector>

namespace nvbench::cli {

struct flag {
  /// With their dashes; the first is the main one.
  std::vector<std::string> names;
  /// Empty for a switch.
  std::string value_name;
  std::string help;
  /// Throws `usage_error`, with a clause.
  std::function<void(options &, const std::string &value)> apply;
};

struct flag_group {
  std::string heading;
  std::vector<flag> flags;
};

/// The last groups hold one stopping criterion each, and may repeat one another's flags. Throws
/// `usage_error` if a criterion's parameter cannot be a flag.
std::vector<flag_group> flag_groups();

} // namespace nvbench::cli
