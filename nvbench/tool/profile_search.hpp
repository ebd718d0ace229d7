#pragma once

#include <string>

namespace nvbench::tool {

/// The file that the name stands for: itself if it has a slash, and otherwise the first on `PATH`.
/// Empty if that is not an executable file.
std::string find_program(const std::string &name);

/// Searches `PATH`, and then the folders where `product` (as `nsight-systems`) gets installed,
/// newest first. Throws `usage_error`, with the places that it tried.
std::string find_profiler(const std::string &name, const std::string &product);

} // namespace nvbench::tool
