#include <nvbench/report/table.hpp>

#include <nvbench/report/color.hpp>
#include <nvbench/report/escape.hpp>

#include <algorithm>

namespace nvbench::report {
namespace {

std::size_t code_points(std::string_view text) {
  const auto starts_one = [](char c) { return (static_cast<unsigned char>(c) & 0xc0U) != 0x80U; };
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_one));
}

} // namespace

void write_markdown_table(text_sink &out, const table &content, bool has_color) {
  std::vector<std::size_t> widths(content.headings.size(), 1);
  const auto widen = [&](const row &cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      widths[i] = std::max(widths[i], code_points(markdown_text(cells[i])));
    }
  };
  widen(content.headings);
  content.for_each_row(widen);

  for (std::size_t i = 0; i < widths.size(); ++i) {
    const auto heading = markdown_text(content.headings[i]);
    const auto spare = widths[i] - code_points(heading);
    out << "| " << std::string(spare / 2, ' ') << colored(heading, color::bold, has_color)
        << std::string(spare - spare / 2 + 1, ' ');
  }
  out << "|\n";
  for (const auto width : widths) {
    out << "|" << std::string(width + 2, '-');
  }
  out << "|\n";
  content.for_each_row([&](const row &cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const auto cell = markdown_text(cells[i]);
      const auto style = has_color && content.color_of ? content.color_of(i, cell) : "";
      out << "| " << std::string(widths[i] - code_points(cell), ' ')
          << colored(cell, style, !style.empty()) << " ";
    }
    out << "|\n";
  });
}

void write_csv_table(text_sink &out, const table &content) {
  const auto write_row = [&](const row &cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      out << (i == 0 ? "" : ",") << csv_field(cells[i]);
    }
    out << "\n";
  };
  write_row(content.headings);
  content.for_each_row(write_row);
}

} // namespace nvbench::report
