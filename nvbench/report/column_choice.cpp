#include <nvbench/report/column_choice.hpp>

#include <nvbench/model/choices.hpp>
#include <nvbench/report/escape.hpp>
#include <nvbench/report/summary_columns.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace nvbench::report {
namespace {

/// By the tag that each stands for.
const std::map<std::string, std::string> &short_column_names() {
  static const auto names = [] {
    std::map<std::string, std::string> made{{"nv/cold/sm_clock_rate/mean", "clock"}};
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

bool answers_to(const model::summary_label &label, const std::string &name) {
  const auto brief = short_column_names().find(label.tag);
  return label.tag == name || label.name == name ||
         (brief != short_column_names().end() && brief->second == name);
}

} // namespace

column_choice::column_choice(const std::vector<model::column_change> &changes)
    : m_changes{changes}, m_has_matched(changes.size()) {}

const column_choice::decision &column_choice::decide(const model::summary_label *original) {
  if (const auto known = m_decisions.find(original); known != m_decisions.end()) {
    return known->second;
  }
  const bool keeps_defaults =
      std::none_of(m_changes.begin(), m_changes.end(),
                   [](const auto &each) { return each.action == model::column_action::choose; });
  const bool is_standing = original->tag.rfind(standing_prefix, 0) == 0;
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
  return one_line(fmt::format("no state has a summary '{}'; {}", name,
                              model::suggest(name, {known.begin(), known.end()})));
}

} // namespace nvbench::report
