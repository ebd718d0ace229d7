#pragma once

#include <string>

namespace nvbench::model {

/// What the exception that is being handled says, whatever its type.
std::string describe_current_exception();

} // namespace nvbench::model
