#pragma once

#include <nvbench/tool/command.hpp>

namespace nvbench::tool {

int run_suite(const invocation &call);

} // namespace nvbench::tool
