#pragma once

#include <nvbench/tool/command.hpp>

namespace nvbench::tool {

int ab(const invocation &call);

} // namespace nvbench::tool
