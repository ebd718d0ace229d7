#pragma once

#include <stdexcept>

namespace nvbench::gpu {

/// An optional measurement cannot be made, though nothing is wrong with the benchmark. The text
/// says why and what to do, in sentences whose first continues "X is missing: ".
struct unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

} // namespace nvbench::gpu
