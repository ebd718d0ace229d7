#include <nvbench/report/results_with_chosen_columns.hpp>

#include <nvbench/model/choices.hpp>
#include <nvbench/report/summary_columns.hpp>
#include <nvbench/results/write.hpp>
#include <nvbench/support/escape.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace nvbench::report {
namespace {

/// By the tag that each stands for.
const std::map<std::string, std::string> &short_column_names() {
  static const auto names = [] {
    std::map<std::string, std::string> made{{"nv/cold/sm_clock_rate/mean", "clock"},
                                            {"nv/cpu_only/cpu_clock_rate/mean", "clock"}};
    for (const std::string time : {"nv/cold/time/gpu/", "nv/cpu_only/time/cpu/"}) {
      for (const auto *statistic : {"mean", "median", "min", "max", "q1", "q3"}) {
        made[time + statistic] = statistic;
      }
      made[time + "stdev/absolute"] = "stdev";
      made[time + "iqr/absolute"] = "iqr";
      made[time + "interval/low"] = made[time + "interval/high"] = "interval";
    }
    return made;
  }();
  return names;
}

} // namespace

bool answers_to(const model::summary_label &label, const std::string &name) {
  const auto brief = short_column_names().find(label.tag);
  return label.tag == name || label.name == name || distinct_heading_of(label) == name ||
         (brief != short_column_names().end() && brief->second == name);
}

column_choice::column_choice(const std::vector<model::column_change> &changes)
    : m_changes{changes}, m_has_matched(changes.size()) {}

const column_choice::decision &column_choice::decide(const model::summary_label *original) {
  if (const auto known = m_decisions.find(original); known != m_decisions.end()) {
    return known->second;
  }
  const bool keeps_defaults =
      std::none_of(m_changes.begin(), m_changes.end(),
                   [](const auto &each) { return each.action == model::column_action::choose; });
  const bool is_standing = original->tag.rfind(model::standing_prefix, 0) == 0;
  bool is_shown = !original->hide && (keeps_defaults || is_standing);
  // Added columns follow the default ones, which scripts find by position.
  std::size_t rank = is_standing ? m_changes.size() + 1 : 0;
  for (std::size_t i = 0; i < m_changes.size(); ++i) {
    if (answers_to(*original, m_changes[i].name)) {
      m_has_matched[i] = true;
      rank = is_shown && keeps_defaults ? rank : i + 1;
      is_shown = m_changes[i].action != model::column_action::drop;
    }
  }
  auto label = *original;
  label.hide = is_shown ? std::nullopt : std::optional<std::string>{"It was not chosen."};
  return m_decisions[original] = {model::intern(std::move(label)), rank};
}

void column_choice::apply(std::vector<model::summary_record> &summaries) {
  std::stable_sort(summaries.begin(), summaries.end(), [&](const auto &a, const auto &b) {
    return decide(a.label).rank < decide(b.label).rank;
  });
  for (auto &each : summaries) {
    each.label = decide(each.label).label;
  }
}

std::string column_choice::complaint() const {
  const auto unmatched = std::find(m_has_matched.begin(), m_has_matched.end(), false);
  if (unmatched == m_has_matched.end() || m_decisions.empty()) {
    return {};
  }
  std::set<std::string> known;
  for (const auto &each : m_decisions) {
    known.insert({each.first->tag, heading_of(*each.first)});
    if (const auto brief = short_column_names().find(each.first->tag);
        brief != short_column_names().end()) {
      known.insert(brief->second);
    }
  }
  const auto &name = m_changes[static_cast<std::size_t>(unmatched - m_has_matched.begin())].name;
  return support::one_line(fmt::format("no state has a summary '{}'; {}", name,
                                       model::suggest(name, {known.begin(), known.end()})));
}

results_with_chosen_columns::results_with_chosen_columns(const model::results &plain,
                                                         bool applies_columns)
    : m_plain{plain}, m_view{plain}, m_columns{plain.tables.columns} {
  const auto &contests = plain.tables.contests;
  if ((plain.tables.columns.empty() || !applies_columns) && contests.empty()) {
    return;
  }
  for (std::size_t index = 0; index < contests.size(); ++index) {
    m_standings.emplace_back(plain, index);
  }
  m_view.for_each_state = [this, applies_columns](std::size_t index,
                                                  const model::state_visitor &visit) {
    model::state_record changed;
    m_plain.for_each_state(index, [&](const model::state_record &state) {
      changed = state;
      if (!m_standings.empty() && state.outcome == model::status::passed) {
        m_standings[index].add_summaries(changed);
      }
      if (applies_columns) {
        m_columns.apply(changed.summaries);
      }
      visit(changed);
    });
  };
}

const standings *results_with_chosen_columns::standings_of(std::size_t benchmark) const {
  return m_standings.empty() ? nullptr : &m_standings[benchmark];
}

std::string results_with_chosen_columns::complaint() {
  if (!m_plain.tables.columns.empty() && m_plain.counts[model::status::passed] != 0) {
    m_view.for_every_state([](const model::state_record &) {});
  }
  return m_columns.complaint();
}

void write_json(support::text_sink &out, const model::results &plain,
                const results::side_file_writer &side_files) {
  const results_with_chosen_columns ranked{plain, false};
  results::write_json(out, ranked.view(), side_files,
                      [&](results::json_writer &json, std::size_t benchmark) {
                        if (const auto *found = ranked.standings_of(benchmark)) {
                          found->write_member(json);
                        }
                      });
}

} // namespace nvbench::report
