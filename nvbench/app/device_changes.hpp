#pragma once

#include <nvbench/cli/options.hpp>

#include <vector>

namespace nvbench::app {

/// Makes the changes in order, and prints a line for each. Throws `usage_error`.
void change_devices(const std::vector<cli::device_change> &changes);

} // namespace nvbench::app
