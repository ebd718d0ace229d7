// What a summary's hint means for people and for CSV headings.
#pragma once

#include <nvbench/model/summary_record.hpp>

#include <array>
#include <string>
#include <string_view>

namespace nvbench::report {

struct unit_scale {
  std::string_view hint;
  std::string_view csv_suffix;
  /// The first unit's size, and each next one's ratio to the last.
  double smallest;
  double step;
  std::array<std::string_view, 5> units;
};

inline constexpr std::array<unit_scale, 6> unit_scales{{
    {"duration", " (sec)", 1e-9, 1000, {" ns", " us", " ms", " s"}},
    {"item_rate", " (elem/sec)", 1, 1000, {"", "K", "M", "G", "T"}},
    {"rate", "", 1, 1000, {"", "K", "M", "G", "T"}},
    {"bytes", " (bytes)", 1, 1024, {" B", " KiB", " MiB", " GiB", " TiB"}},
    {"byte_rate", " (bytes/sec)", 1, 1000, {" B/s", " KB/s", " MB/s", " GB/s", " TB/s"}},
    {"frequency", "", 1, 1000, {" Hz", " KHz", " MHz", " GHz"}},
}};

/// As `5.000 us`, `2.00%`, `63.940G`, `64.000 MiB`, `476.387 GB/s` or `528x`. A string, or a
/// number with an unknown hint, is shown plainly.
std::string readable(const model::value &figure, std::string_view hint);

/// As ` (sec)`; empty for a hint that has no unit.
std::string_view unit_suffix(std::string_view hint);

/// As fmt's `{:.3f}`, which is several times slower and is felt in large tables.
std::string with_decimals(double number, int decimals);

} // namespace nvbench::report
