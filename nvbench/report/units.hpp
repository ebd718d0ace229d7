// What a summary's hint means for people and for CSV headings.
#pragma once

#include <nvbench/model/summary_record.hpp>

#include <string>
#include <string_view>

namespace nvbench::report {

/// As `5.000 us`, `2.00%`, `63.940G`, `64.000 MiB`, `476.387 GB/s` or `528x`. A string, or a
/// number with an unknown hint, is shown plainly.
std::string readable(const model::value &figure, std::string_view hint);

/// As ` (sec)`; empty for a hint that has no unit.
std::string_view unit_suffix(std::string_view hint);

} // namespace nvbench::report
