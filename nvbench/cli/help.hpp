#pragma once

#include <string>

namespace nvbench::cli {

/// What `--help` prints, the program's own stopping criteria included.
std::string help_text();

/// What `--help-axes` prints.
std::string axes_help_text();

} // namespace nvbench::cli
