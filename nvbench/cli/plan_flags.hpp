#pragma once

#include <nvbench/cli/flags.hpp>

namespace nvbench::cli {

/// The flags that narrow, order and divide the whole run.
flag_group plan_flags();

} // namespace nvbench::cli
