#pragma once

#include <nvbench/tool/command.hpp>

namespace nvbench::tool {

/// Becomes the profiler, so it returns only after `--help` or `--version`.
int profile(const invocation &call);

} // namespace nvbench::tool
