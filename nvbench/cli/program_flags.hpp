#pragma once

#include <nvbench/cli/flags.hpp>

#include <vector>

namespace nvbench::cli {

/// `--context`.
flag context_flag();

/// Puts the flags that the program declared, if any, in front of the built-in `groups`. Throws
/// `usage_error` for a declaration that cannot work.
void add_program_flags(std::vector<flag_group> &groups);

} // namespace nvbench::cli
