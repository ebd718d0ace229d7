#pragma once

#include <nvbench/report/text_sink.hpp>

#include <functional>
#include <string>
#include <vector>

namespace nvbench::report {

using row = std::vector<std::string>;
using row_visitor = std::function<void(const row &)>;

/// Plain text in rows, which are made on demand and may be asked for more than once.
struct table {
  row headings;
  std::function<void(const row_visitor &)> for_each_row;
  /// A cell's style on a terminal, or nothing.
  std::function<std::string_view(std::size_t column, std::string_view cell)> color_of{};
};

using table_visitor = std::function<void(const table &)>;

void write_markdown_table(text_sink &out, const table &content, bool has_color);
void write_csv_table(text_sink &out, const table &content);

} // namespace nvbench::report
