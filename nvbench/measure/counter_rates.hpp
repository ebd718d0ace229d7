#pragma once

#include <nvbench/model/access.hpp>

namespace nvbench::measure {

/// Adds a rate for each count that `state::add_counter` declared.
void add_counter_rates(detail::state_data &data, const model::measurement_record &record);

} // namespace nvbench::measure
