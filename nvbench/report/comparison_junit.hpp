#pragma once

#include <nvbench/compare/comparison.hpp>
#include <nvbench/report/text_sink.hpp>

namespace nvbench::report {

/// A test for each state. `SLOW` is a failure, a failed state or a partial run is an error, and
/// what is ambiguous or was not compared is skipped.
void write_comparison_junit(text_sink &out, const compare::comparison &result);

} // namespace nvbench::report
