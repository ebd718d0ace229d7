#pragma once

#include <nvbench/model/state_record.hpp>
#include <nvbench/report/json_writer.hpp>

#include <cstddef>

namespace nvbench::report {

/// Writes an object from which a page draws the distribution of the samples, which must not be
/// empty, and their course. Its size depends on `most_points`, and not on the number of samples.
void write_sketch(json_writer &json, const model::measurement_record &taken,
                  std::size_t most_points);

} // namespace nvbench::report
