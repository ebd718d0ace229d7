#pragma once

#include <nvbench/cli/flags.hpp>

namespace nvbench::cli {

/// `--budget` and `--smoke`.
flag_group time_flags();

/// `--no-progress` and `--completion`.
flag_group terminal_flags();

} // namespace nvbench::cli
