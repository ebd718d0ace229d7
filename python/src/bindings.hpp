#pragma once

#include <nanobind/nanobind.h>

namespace nvbench::python {

// Each file's `void bind_...(nanobind::module_ &)` is declared here, and called in module.cpp.
void bind_results(nanobind::module_ &module);
void bind_tools(nanobind::module_ &module);

} // namespace nvbench::python
