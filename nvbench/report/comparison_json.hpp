#pragma once

#include <nvbench/compare/comparison.hpp>
#include <nvbench/report/text_sink.hpp>

namespace nvbench::report {

void write_comparison_json(text_sink &out, const compare::comparison &result);

} // namespace nvbench::report
