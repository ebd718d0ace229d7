#include <nvbench/report/comparison_formats.hpp>

#include <nvbench/report/comparison_words.hpp>
#include <nvbench/report/table.hpp>
#include <nvbench/report/units.hpp>
#include <nvbench/support/escape.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace nvbench::report {
namespace {

using compare::verdict;
using located_states = std::vector<compare::located_state>;

/// GitHub refuses a longer comment. It counts characters, which are never more than the bytes.
constexpr std::size_t most_review_bytes = 65'536;

std::string_view verdict_color(std::string_view name) {
  return name == name_of(verdict::slow)   ? color::red
         : name == name_of(verdict::fast) ? color::green
         : name == name_of(verdict::same) ? color::blue
                                          : color::yellow;
}

row state_cells(const compare::compared_state &state, std::string_view hint,
                comparison_detail detail) {
  row cells = state.short_axis_labels;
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
  const std::string quantity = of.quantity_hint == "duration" ? "Time" : "Value";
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

located_states shown_states(located_states states, const comparison_style &style) {
  const auto is_hidden = [&](const compare::located_state &each) {
    const auto &change = each.state->judged.change;
    return change && std::abs(*change) < style.least_shown_change;
  };
  states.erase(std::remove_if(states.begin(), states.end(), is_hidden), states.end());
  return states;
}

/// Tables come in the order of their first states. `level` is the marks of a benchmark's heading.
void write_state_tables(support::text_sink &out, const located_states &states,
                        const comparison_style &style, std::string_view level) {
  std::vector<const compare::comparison_table *> order;
  std::map<const compare::comparison_table *, located_states> by_table;
  for (const auto &each : states) {
    auto &own = by_table[each.table];
    if (own.empty()) {
      order.push_back(each.table);
    }
    own.push_back(each);
  }
  const std::string *last_title = nullptr;
  for (const auto *of : order) {
    if (last_title == nullptr || *last_title != of->title) {
      out << level << " " << support::markdown_text(of->title) << "\n\n";
    }
    last_title = &of->title;
    if (!of->device.empty()) {
      out << level << "# " << support::markdown_text(of->device) << "\n\n";
    }
    auto content = state_table(*of, style.detail);
    const auto &own = by_table[of];
    const bool has_causes = std::any_of(
        own.begin(), own.end(), [](const auto &each) { return !each.state->cause.empty(); });
    if (has_causes) {
      content.headings.emplace_back("Cause");
    }
    content.for_each_row = [&](const row_visitor &visit) {
      for (const auto &each : own) {
        auto cells = state_cells(*each.state, of->quantity_hint, style.detail);
        cells.resize(content.headings.size(), each.state->cause);
        visit(cells);
      }
    };
    write_markdown_table(out, content, style.has_color);
    out << "\n";
    std::string_view ending;
    for (const auto &each : by_table[of]) {
      for (const auto &warning : warning_texts(*each.state)) {
        out << "- Warning for " << support::markdown_code(each.description()) << ". "
            << support::markdown_text(warning) << "\n";
        ending = "\n";
      }
    }
    out << ending;
  }
}

/// Those that keep the comparison from passing come first.
std::vector<const compare::uncompared_state *> listed_absences(const compare::comparison &result) {
  std::vector<const compare::uncompared_state *> listed;
  for (const auto &state : result.uncompared) {
    if (state.kind != compare::absence::skipped_on_both_sides) {
      listed.push_back(&state);
    }
  }
  std::stable_partition(listed.begin(), listed.end(),
                        [&](const auto *each) { return compare::is_objection(result, *each); });
  return listed;
}

void write_uncompared(support::text_sink &out,
                      const std::vector<const compare::uncompared_state *> &listed,
                      std::string_view level) {
  if (listed.empty()) {
    return;
  }
  out << level << " Not Compared\n\n";
  for (const auto *state : listed) {
    out << "- " << support::markdown_code(state->description()) << ": "
        << support::markdown_text(state->reason) << "\n";
  }
  out << "\n";
}

void write_differences(support::text_sink &out, const std::vector<compare::difference> &differences,
                       std::string_view level, bool has_color) {
  if (differences.empty()) {
    return;
  }
  out << level << " What Else Differs\n\n";
  const auto for_each_row = [&](const row_visitor &visit) {
    for (const auto &each : differences) {
      visit({each.subject, each.reference, each.candidate});
    }
  };
  write_markdown_table(out, {{"Subject", "Ref", "Cmp"}, for_each_row}, has_color);
  out << "\n";
}

void write_sources(support::text_sink &out, std::string_view role,
                   const std::vector<std::string> &sources) {
  constexpr std::size_t most_named = 4;
  out << "- " << role << ":";
  for (std::size_t i = 0; i < std::min(sources.size(), most_named); ++i) {
    out << (i == 0 ? " " : ", ") << support::markdown_code(sources[i]);
  }
  if (sources.size() > most_named) {
    out.print(" and {} more", sources.size() - most_named);
  }
  out << "\n";
}

void write_comparison_summary(support::text_sink &out, const compare::comparison &result,
                              std::string_view level) {
  out << level << " Summary\n\n";
  write_sources(out, "Ref", result.reference_sources);
  write_sources(out, "Cmp", result.candidate_sources);
  std::map<compare::doubt, std::size_t> doubts;
  std::vector<std::string> quantities;
  std::size_t matches = 0;
  for (const auto &each : result.tables) {
    matches += each.states.size();
    if (std::find(quantities.begin(), quantities.end(), each.quantity_name) == quantities.end()) {
      quantities.push_back(each.quantity_name);
    }
    for (const auto &state : each.states) {
      if (state.judged.outcome == verdict::ambiguous) {
        doubts[state.judged.reason] += 1;
      }
    }
  }
  out << "- Compared: ";
  for (const auto &name : quantities) {
    out << support::markdown_text(name) << ", ";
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
  if (const auto unchanged = result.count(compare::absence::unchanged); unchanged != 0) {
    out.print("  - Not measured, as their kernels are unchanged: {}\n", unchanged);
  }
  if (const auto failed = result.count(compare::absence::failed); failed != 0) {
    out.print("  - Failed in the new run: {}\n", failed);
  }
}

void write_remarks(support::text_sink &out, const compare::comparison &result) {
  for (const auto &text : shared_value_texts(result, support::markdown_code)) {
    out << "\n" << text << "\n";
  }
  for (const auto &note : result.notes) {
    out << "\n" << support::markdown_text(note) << "\n";
  }
}

/// A comment for a pull request, whose lists can be cut short.
class review {
public:
  review(const compare::comparison &result, const comparison_style &style)
      : m_result{result},
        m_style{style},
        m_states{shown_states(compare::worst_first(result), style)},
        m_absences{listed_absences(result)},
        m_opening{text_of([&](support::text_sink &out) {
          out << "### " << headline(result) << "\n";
          write_remarks(out, result);
          out << "\n";
          write_comparison_summary(out, result, "###");
          out << "\n";
        })} {}

  /// With at most `rows` of each list.
  [[nodiscard]] std::string text(std::size_t rows) const {
    std::size_t left_out = 0;
    const auto first_of = [&](const auto &all) {
      const auto count = std::min(rows, all.size());
      left_out += all.size() - count;
      return std::vector(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(count));
    };
    located_states changed;
    located_states folded;
    for (const auto &each : first_of(m_states)) {
      const auto given = each.state->judged.outcome;
      const bool stands_out = given == verdict::slow || given == verdict::fast ||
                              compare::is_unjudged(m_result, *each.state);
      (stands_out ? changed : folded).push_back(each);
    }
    return m_opening + text_of([&](support::text_sink &out) {
             write_state_tables(out, changed, m_style, "###");
             write_uncompared(out, first_of(m_absences), "###");
             write_differences(out, first_of(m_result.differences), "###", m_style.has_color);
             if (!folded.empty()) {
               out.print("<details><summary>Unchanged or ambiguous: {}</summary>\n\n",
                         folded.size());
               write_state_tables(out, folded, m_style, "###");
               out << "</details>\n";
             }
             if (left_out != 0) {
               out.print("\nRows left out to fit a comment: {}. The other formats hold them all.\n",
                         left_out);
             }
           });
  }

private:
  static std::string text_of(const std::function<void(support::text_sink &)> &print) {
    std::string text;
    support::text_sink out{[&](std::string_view piece) { text += piece; }};
    print(out);
    out.flush();
    return text;
  }

  const compare::comparison &m_result;
  const comparison_style &m_style;
  located_states m_states;
  std::vector<const compare::uncompared_state *> m_absences;
  std::string m_opening;
};

} // namespace

void write_comparison_tables(support::text_sink &out, const compare::comparison &result,
                             const comparison_style &style) {
  located_states states;
  for (const auto &table : result.tables) {
    for (const auto &state : table.states) {
      states.push_back({&table, &state});
    }
  }
  write_state_tables(out, shown_states(std::move(states), style), style, "#");
  write_uncompared(out, listed_absences(result), "#");
  write_differences(out, result.differences, "#", style.has_color);
  write_comparison_summary(out, result, "#");
  write_remarks(out, result);
  out << "\n" << headline(result) << ".\n";
}

void write_comparison_review(support::text_sink &out, const compare::comparison &result,
                             const comparison_style &style) {
  const review comment{result, style};
  constexpr std::size_t shortest_row = 8;
  std::size_t fitting = 0;
  for (auto step = most_review_bytes / shortest_row; step != 0; step /= 2) {
    fitting += comment.text(fitting + step).size() <= most_review_bytes ? step : 0;
  }
  const auto text = comment.text(fitting);
  // Only very many or very long notes are still too much.
  out << std::string_view{text}.substr(0, text.rfind('\n', most_review_bytes - 1) + 1);
}

} // namespace nvbench::report
