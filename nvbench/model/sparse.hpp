// Sweeps that are less than the product of their axes.
#pragma once

#include <nvbench/model/benchmark_record.hpp>

#include <cstddef>
#include <functional>
#include <vector>

namespace nvbench::model {

using predicate = std::function<bool(const named_values &)>;

/// The indices of the axes that step together with axis `index`, itself included, rising.
std::vector<std::size_t> zipped_with(const benchmark_record &benchmark, std::size_t index);

/// Cuts axis `index`, and those zipped with it, down to the positions that `is_kept` accepts.
void keep_positions(benchmark_record &benchmark, std::size_t index,
                    const std::function<bool(std::size_t position)> &is_kept);

/// Takes out the values that run only on request, and were not requested.
void drop_unrequested(benchmark_record &benchmark);

/// Plans the configurations that every predicate accepts. Throws `usage_error` if one of them
/// throws, or if more than `max_candidates` would be asked about.
void apply_predicates(benchmark_record &benchmark, const std::vector<predicate> &predicates);

} // namespace nvbench::model
