#pragma once

#include <stdexcept>

namespace nvbench::model {

/// Bad arguments, a bad declaration or an unusable output. The text is one sentence that names the
/// input and the remedy; it is printed alone, and the exit status is 1.
struct usage_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

} // namespace nvbench::model
