#include <nvbench/model/choices.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace nvbench::model {
namespace {

bool same_letter(char a, char b) {
  return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

/// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  auto above = row;
  auto two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replacement = same_letter(a[i - 1], b[j - 1]) ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + replacement});
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

} // namespace

std::string suggest(std::string_view typed, const std::vector<std::string> &choices) {
  constexpr std::size_t most_edits = 3;
  constexpr std::size_t most_listed = 20;

  const std::string *nearest = nullptr;
  std::size_t to_beat = std::min(most_edits, (typed.size() + 1) / 3) + 1;
  for (const auto &choice : choices) {
    const auto [shorter, longer] = std::minmax({typed.size(), choice.size()});
    if (longer - shorter < to_beat) {
      if (const auto distance = edit_distance(typed, choice); distance < to_beat) {
        to_beat = distance;
        nearest = &choice;
      }
    }
  }
  if (nearest != nullptr) {
    return fmt::format("did you mean '{}'?", *nearest);
  }
  if (choices.empty()) {
    return "there are none.";
  }
  const auto listed = std::min(choices.size(), most_listed);
  return fmt::format(
      "choose from '{}'{}.", fmt::join(choices.data(), choices.data() + listed, "', '"),
      listed < choices.size() ? fmt::format(" and {} more", choices.size() - listed) : "");
}

} // namespace nvbench::model
