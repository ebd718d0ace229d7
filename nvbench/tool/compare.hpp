#pragma once

#include <nvbench/tool/command.hpp>

namespace nvbench::tool {

int compare_results(const invocation &call);

/// The same, under the flags and the exit status that callers of NVBench's scripts expect.
int compare_as_script(const invocation &call);
int compare_as_robust_script(const invocation &call);

} // namespace nvbench::tool
