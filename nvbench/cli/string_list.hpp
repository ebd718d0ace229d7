#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nvbench::cli {

/// The strings of `a`, `a,b` or `[a,"b,c"]`. One of `listed` is taken whole whatever it holds.
/// Throws `usage_error`, with a clause, for text that has no reading or more than one.
std::vector<std::string> read_string_list(std::string_view text,
                                          const std::vector<std::string> &listed);

} // namespace nvbench::cli
