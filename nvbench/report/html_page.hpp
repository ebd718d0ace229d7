// What the pages share.
#pragma once

#include <nvbench/report/html_text.hpp>
#include <nvbench/report/json_writer.hpp>

#include <functional>
#include <optional>
#include <string_view>

namespace nvbench::report {

inline constexpr auto page_layout = json_writer::layout::one_line;

/// `write_members` writes the members of the object that `script` knows as `data`.
void write_page(text_sink &out, std::string_view title, std::string_view script,
                const std::function<void(json_writer &)> &write_members);

/// With the digits that a page can show; null if unknown or not finite.
void write_rounded(json_writer &json, std::optional<double> number);

} // namespace nvbench::report
