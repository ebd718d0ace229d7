#pragma once

#include <nanobind/nanobind.h>

namespace nvbench::python {

// Each file's `void bind_...(nanobind::module_ &)` is declared here, and called in module.cpp.

} // namespace nvbench::python
