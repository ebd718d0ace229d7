#pragma once

#include <nvbench/tool/command.hpp>

namespace nvbench::tool {

int json_summary(const invocation &call);

} // namespace nvbench::tool
