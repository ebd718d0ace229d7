// How a state's hidden summaries hold its table of kernels. Each row is one summary, whose figure
// is the time per launch. The rest of the row is in its extras; a copy or a memset has only two.
#pragma once

#include <string_view>

namespace nvbench::model::kernel_table {

/// The row's number follows. The longest is 0.
inline constexpr std::string_view tag_prefix = "nv/kernel/work/";

inline constexpr const char *kernel = "kernel";
inline constexpr const char *calls = "calls";
inline constexpr const char *grid = "grid";
inline constexpr const char *block = "block";
inline constexpr const char *registers = "registers";
inline constexpr const char *shared_memory = "shared_memory";

} // namespace nvbench::model::kernel_table
