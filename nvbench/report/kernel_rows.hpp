// The table of kernels that `--kernel-time` gives a state, as text.
#pragma once

#include <nvbench/model/state_record.hpp>
#include <nvbench/report/table.hpp>

namespace nvbench::report {

row kernel_headings();
/// Empty for a state that was not traced.
std::vector<row> kernel_rows(const model::state_record &state);

} // namespace nvbench::report
