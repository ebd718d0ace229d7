#pragma once

#include <nvbench/tool/command.hpp>

namespace nvbench::tool {

int merge(const invocation &call);

} // namespace nvbench::tool
