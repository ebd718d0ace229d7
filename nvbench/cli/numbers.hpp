// Numbers as people type them, whatever the locale. Each reader throws `usage_error` with a clause.
#pragma once

#include <cstdint>
#include <string_view>

namespace nvbench::cli {

/// `1000`, `1_000`, `1e3`, `1K`, `1.5Ki`, `2^10` or `0x400`. It is exact, or refused.
std::int64_t read_integer(std::string_view text);

/// The same spellings, with fractions. Always finite.
double read_float(std::string_view text);

/// In seconds: `2`, `2s`, `500ms`, `10us`, `10m`, `1h`.
double read_duration(std::string_view text);

/// As a fraction: `0.5` and `0.5%` are both 0.005.
double read_percentage(std::string_view text);

} // namespace nvbench::cli
