// What `--axis` does to axes that step together.
#pragma once

#include <nvbench/model/benchmark_record.hpp>

#include <cstddef>
#include <map>

namespace nvbench::cli {

/// `named` holds, by index, some axes of one zip with the values that `--axis` gave them. They pick
/// the declared cases that have those values, or else replace the cases if all of the zip is named.
/// Throws `usage_error`, with a clause.
void change_zip(model::benchmark_record &benchmark,
                const std::map<std::size_t, model::axis> &named);

} // namespace nvbench::cli
