#pragma once

#include <nvbench/tool/command.hpp>

namespace nvbench::tool {

int show(const invocation &call);

} // namespace nvbench::tool
