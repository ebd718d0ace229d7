#include <nvbench/report/kernel_rows.hpp>

#include <nvbench/model/kernel_table.hpp>
#include <nvbench/report/units.hpp>

namespace nvbench::report {
namespace {

std::string extra_cell(const model::summary_record &of, std::string_view name,
                       std::string_view hint = {}) {
  for (const auto &each : of.extras) {
    if (each.name == name) {
      return readable(each.value, hint);
    }
  }
  return {};
}

/// Templates' names run to thousands of characters, and every row is padded to the longest.
std::string shortened_name(std::string name) {
  constexpr std::size_t longest = 100;
  return name.size() > longest ? name.replace(longest - 3, std::string::npos, "...") : name;
}

} // namespace

row kernel_headings() {
  return {"Kernel", "Calls", "Time", "Grid", "Block", "Registers", "Shared Mem"};
}

std::vector<row> kernel_rows(const model::state_record &state) {
  namespace column = model::kernel_table;
  std::vector<row> rows;
  for (const auto &each : state.summaries) {
    if (each.figure && each.label->tag.rfind(column::tag_prefix, 0) == 0) {
      rows.push_back({shortened_name(extra_cell(each, column::kernel)),
                      extra_cell(each, column::calls), readable(*each.figure, "duration"),
                      extra_cell(each, column::grid), extra_cell(each, column::block),
                      extra_cell(each, column::registers),
                      extra_cell(each, column::shared_memory, "bytes")});
    }
  }
  return rows;
}

} // namespace nvbench::report
