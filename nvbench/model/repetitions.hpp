// `--repetitions` gives each of a state's visits a row. To be judged, the rows are pooled like any
// other visits.
#pragma once

#include <nvbench/model/run_record.hpp>

#include <functional>
#include <vector>

namespace nvbench::model {

/// The row of the same state's first repetition.
planned_state first_repetition(const benchmark_record &benchmark, planned_state row);

/// It gets the record of all of a state's rows, and their places in order.
using pooled_visitor =
    std::function<void(const state_record &, const std::vector<planned_state> &)>;

void for_each_pooled_state(const results &all, std::size_t benchmark, const pooled_visitor &visit);

} // namespace nvbench::model
