#pragma once

#include <nvbench/cli/flags.hpp>
#include <nvbench/model/table_request.hpp>

#include <vector>

namespace nvbench::cli {

/// `--columns`, `--relative-to` and `--best-of`, which `nvbench show` takes too.
flag_group table_flags();

/// Finds the axes and values that those flags name. Throws `usage_error`.
model::table_request plan_tables(const options &parsed,
                                 const std::vector<model::benchmark_record> &benchmarks);

} // namespace nvbench::cli
