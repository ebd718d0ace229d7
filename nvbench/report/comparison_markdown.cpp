#include <nvbench/report/comparison_markdown.hpp>

#include <nvbench/report/color.hpp>
#include <nvbench/report/comparison_words.hpp>
#include <nvbench/report/escape.hpp>
#include <nvbench/report/table.hpp>
#include <nvbench/report/units.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace nvbench::report {
namespace {

using compare::verdict;
using row_choice = bool (*)(verdict);

bool is_any_verdict(verdict) { return true; }
bool is_change(verdict given) { return given == verdict::fast || given == verdict::slow; }
bool is_no_change(verdict given) { return !is_change(given); }

std::string_view verdict_color(std::string_view name) {
  return name == name_of(verdict::slow)   ? color::red
         : name == name_of(verdict::fast) ? color::green
         : name == name_of(verdict::same) ? color::blue
                                          : color::yellow;
}

row state_cells(const compare::compared_state &state, std::string_view hint,
                comparison_detail detail) {
  row cells = state.axis_labels;
  for (const auto &side : {state.reference, state.candidate}) {
    cells.push_back(readable(side.mean, hint));
    cells.push_back(side.noise ? readable(*side.noise, "percentage") : "");
  }
  const double difference = state.candidate.mean - state.reference.mean;
  cells.push_back(readable(difference, hint));
  cells.push_back(change_text(state.judged));
  if (detail != comparison_detail::simple) {
    cells.push_back(range_text(state.judged));
  }
  cells.emplace_back(name_of(state.judged.outcome));
  if (detail == comparison_detail::explain) {
    cells.push_back(reason_text(state.judged));
  }
  return cells;
}

/// The headings are those of NVBench's script, which other scripts look for.
table state_table(const compare::comparison_table &of, comparison_detail detail) {
  const std::string quantity = of.metric_hint == "duration" ? "Time" : "Value";
  table content{of.axis_names, {}};
  auto &headings = content.headings;
  headings.insert(headings.end(), {"Ref " + quantity, "Ref Noise", "Cmp " + quantity, "Cmp Noise",
                                   "Diff", "%Diff"});
  if (detail != comparison_detail::simple) {
    headings.emplace_back("Interval");
  }
  content.color_of = [status = headings.size()](std::size_t column, std::string_view cell) {
    return column == status ? verdict_color(cell) : std::string_view{};
  };
  headings.emplace_back("Status");
  if (detail == comparison_detail::explain) {
    headings.emplace_back("Reason");
  }
  return content;
}

/// `level` is the marks of a benchmark's heading.
void write_state_tables(text_sink &out, const compare::comparison &result,
                        const comparison_style &style, std::string_view level,
                        row_choice is_chosen) {
  const auto is_shown = [&](const compare::compared_state &state) {
    const auto &change = state.judged.change;
    return is_chosen(state.judged.outcome) &&
           (!change || std::abs(*change) >= style.least_shown_change);
  };
  const std::string *last_title = nullptr;
  for (const auto &each : result.tables) {
    if (std::none_of(each.states.begin(), each.states.end(), is_shown)) {
      continue;
    }
    if (last_title == nullptr || *last_title != each.title) {
      out << level << " " << markdown_text(each.title) << "\n\n";
    }
    last_title = &each.title;
    if (!each.device.empty()) {
      out << level << "# " << markdown_text(each.device) << "\n\n";
    }
    auto content = state_table(each, style.detail);
    content.for_each_row = [&](const row_visitor &visit) {
      for (const auto &state : each.states) {
        if (is_shown(state)) {
          visit(state_cells(state, each.metric_hint, style.detail));
        }
      }
    };
    write_markdown_table(out, content, style.has_color);
    out << "\n";
  }
}

void write_uncompared(text_sink &out, const compare::comparison &result, std::string_view level) {
  constexpr auto only_counted = compare::absence::skipped_on_both_sides;
  if (result.uncompared.size() == result.count(only_counted)) {
    return;
  }
  out << level << " Not Compared\n\n";
  for (const auto &state : result.uncompared) {
    if (state.kind != only_counted) {
      out << "- " << markdown_code(state.description()) << ": " << markdown_text(state.reason)
          << "\n";
    }
  }
  out << "\n";
}

void write_differences(text_sink &out, const compare::comparison &result, std::string_view level,
                       bool has_color) {
  if (result.differences.empty()) {
    return;
  }
  out << level << " What Else Differs\n\n";
  const auto for_each_row = [&](const row_visitor &visit) {
    for (const auto &each : result.differences) {
      visit({each.subject, each.reference, each.candidate});
    }
  };
  write_markdown_table(out, {{"Subject", "Ref", "Cmp"}, for_each_row}, has_color);
  out << "\n";
}

void write_sources(text_sink &out, std::string_view role, const std::vector<std::string> &sources) {
  constexpr std::size_t most_named = 4;
  out << "- " << role << ":";
  for (std::size_t i = 0; i < std::min(sources.size(), most_named); ++i) {
    out << (i == 0 ? " " : ", ") << markdown_code(sources[i]);
  }
  if (sources.size() > most_named) {
    out.print(" and {} more", sources.size() - most_named);
  }
  out << "\n";
}

void write_comparison_summary(text_sink &out, const compare::comparison &result,
                              std::string_view level) {
  out << level << " Summary\n\n";
  write_sources(out, "Ref", result.reference_sources);
  write_sources(out, "Cmp", result.candidate_sources);
  std::map<compare::doubt, std::size_t> doubts;
  std::vector<std::string> metrics;
  std::size_t matches = 0;
  for (const auto &each : result.tables) {
    matches += each.states.size();
    if (std::find(metrics.begin(), metrics.end(), each.metric_name) == metrics.end()) {
      metrics.push_back(each.metric_name);
    }
    for (const auto &state : each.states) {
      doubts[state.judged.reason] += 1;
    }
  }
  doubts.erase(compare::doubt::none);
  out << "- Compared: ";
  for (const auto &name : metrics) {
    out << markdown_text(name) << ", ";
  }
  // No verdict's name stands here, so that a search for one finds only states.
  out.print("with a threshold of {:g}%\n- Total Matches: {}\n  - Unchanged:   {}\n"
            "  - Improvement: {}\n  - Regression:  {}\n  - Ambiguous:   {}\n",
            100 * result.threshold, matches, result.count(verdict::same),
            result.count(verdict::fast), result.count(verdict::slow),
            result.count(verdict::ambiguous));
  for (const auto &[reason, count] : doubts) {
    out.print("    - {}: {}\n", name_of(reason), count);
  }
  if (!result.uncompared.empty()) {
    out.print("- Not compared: {}\n", result.uncompared.size());
  }
  if (const auto skipped = result.count(compare::absence::skipped_on_both_sides); skipped != 0) {
    out.print("  - Skipped on both sides: {}\n", skipped);
  }
  if (const auto failed = result.count(compare::absence::failed); failed != 0) {
    out.print("  - Failed in the new run: {}\n", failed);
  }
  for (const auto &note : result.notes) {
    out << "\n" << markdown_text(note) << "\n";
  }
}

} // namespace

void write_comparison_tables(text_sink &out, const compare::comparison &result,
                             const comparison_style &style) {
  write_state_tables(out, result, style, "#", is_any_verdict);
  write_uncompared(out, result, "#");
  write_differences(out, result, "#", style.has_color);
  write_comparison_summary(out, result, "#");
}

void write_comparison_review(text_sink &out, const compare::comparison &result,
                             const comparison_style &style) {
  write_comparison_summary(out, result, "###");
  out << "\n";
  write_state_tables(out, result, style, "###", is_change);
  write_differences(out, result, "###", style.has_color);
  write_uncompared(out, result, "###");
  if (const auto rest = result.count(verdict::same) + result.count(verdict::ambiguous); rest != 0) {
    out.print("<details><summary>Unchanged or ambiguous: {}</summary>\n\n", rest);
    write_state_tables(out, result, style, "###", is_no_change);
    out << "</details>\n";
  }
}

} // namespace nvbench::report
