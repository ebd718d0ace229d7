#pragma once

#include <nvbench/measure/sampler.hpp>
#include <nvbench/model/access.hpp>

namespace nvbench::measure {

/// Gives the state a finished series: its record, its summaries, and warnings for what makes it
/// doubtful. Returns the record.
const model::measurement_record &summarize(series taken, detail::state_data &data);

} // namespace nvbench::measure
