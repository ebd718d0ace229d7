#include <nvbench/compare/baseline.hpp>

#include <nvbench/compare/compare_runs.hpp>

#include <algorithm>

namespace nvbench::compare {
namespace {

struct baseline_labels {
  using label = const model::summary_label *;

  static label make(std::string_view tag, const char *name, const char *description,
                    std::optional<std::string> hint, std::optional<std::string> hide = {}) {
    return model::intern({std::string{tag}, name, description, std::move(hint), std::move(hide)});
  }

  const char *hidden = "Hidden by default.";
  label change =
      make("nv/baseline/change", "Change", "Change of the mean from the baseline's", "percentage");
  label outcome =
      make("nv/baseline/verdict", "Verdict", "FAST, SLOW, SAME or AMBG against the baseline", {});
  label low = make("nv/baseline/change/low", "Low Change",
                   "Lower end of the interval for that change", "percentage", hidden);
  label high = make("nv/baseline/change/high", "High Change",
                    "Upper end of the interval for that change", "percentage", hidden);
  label cause = make("nv/baseline/cause", "Cause", "What the launches tell of the change", {});
  label reason = make("nv/baseline/reason", "Reason",
                      "Why the verdict is AMBG, or differs from the change", {}, hidden);
};

/// Fewer visits cannot show how far they spread.
constexpr std::size_t least_visits = 3;

/// Visits stop early only for a slowdown that is far beyond chance, or for a state that is no
/// slower. Neither adds to the false alarms, so the last look may use the whole risk.
bool is_in_doubt(const judgement &judged, bool is_unjudged, std::size_t visits,
                 std::size_t stored_runs, bool is_higher_better, double threshold) {
  const double sign = is_higher_better ? -1 : 1;
  const double slowdown = sign * judged.worst_change.value_or(judged.change.value_or(0));
  const auto range = judged.range.value_or(stats::interval{sign * slowdown, sign * slowdown});
  const double least = std::min(sign * range.low, sign * range.high);
  const double most = std::max(sign * range.low, sign * range.high);
  if (judged.outcome == verdict::slow) {
    return visits < least_visits || least - threshold < most - least;
  }
  if (judged.outcome == verdict::same) {
    // A short kernel is SAME within a wide margin, which one lucky process can meet while it is
    // slower. Against several stored runs, a second process shows that.
    return visits == 1 && stored_runs > 1 && most > 2 * threshold;
  }
  return judged.outcome == verdict::ambiguous && judged.reason != doubt::nothing_timed &&
         (is_unjudged || (visits < least_visits ? most : slowdown) > threshold);
}

} // namespace

void run_verdicts::annotate(model::state_record &state) const {
  static const baseline_labels labels;
  const auto found = by_state.find(state.place);
  // A main that has looked at its states hands them back with their verdicts.
  if (found == by_state.end() || model::find_summary(state, labels.outcome->tag) != nullptr) {
    return;
  }
  const auto add = [&](const model::summary_label *label, std::optional<model::value> figure) {
    state.summaries.push_back({label, std::move(figure), {}});
  };
  const auto &[judged, cause] = found->second;
  add(labels.change, judged.change);
  add(labels.outcome, std::string{name_of(judged.outcome)});
  if (!cause.empty()) {
    add(labels.cause, cause);
  }
  if (judged.range) {
    add(labels.low, judged.range->low);
    add(labels.high, judged.range->high);
  }
  if (judged.reason != doubt::none) {
    add(labels.reason, std::string{name_of(judged.reason)});
  }
}

baseline::baseline(run_digest stored, const model::run_record &run,
                   const std::vector<model::planned_state> &plan, model::comparison_request asked)
    : m_asked{std::move(asked)} {
  m_stored.push_back(std::move(stored));
  const std::vector planned{digest_plan(run, plan)};
  for (const auto &pair : match_states(m_stored, planned)) {
    const auto timed = std::find_if(pair.reference.begin(), pair.reference.end(),
                                    [](const auto &each) { return each.state->taken.has_value(); });
    if (timed == pair.reference.end()) {
      continue;
    }
    for (const auto &each : pair.candidate) {
      for (const auto &row : each.state->rows) {
        m_partners[row] = timed->state;
      }
    }
  }
}

model::launches_to_skip baseline::to_skip(const model::planned_state &place) const {
  const auto partner = m_partners.find(place);
  return {m_asked.measured,
          partner != m_partners.end() ? partner->second->launches : model::launch_list{}};
}

void baseline::add_warnings(model::state_record &state) const {
  if (state.outcome != model::status::passed || !read_quantity(m_asked.compared, state)) {
    return;
  }
  const auto warn = [&](const std::string &rest) {
    state.warnings.push_back(
        {std::string{model::warning_of::baseline.name}, "The baseline has " + rest});
  };
  const auto partner = m_partners.find(state.place);
  if (partner == m_partners.end()) {
    return warn("no time for this state.");
  }
  for (const auto &warning : partner->second->warnings) {
    warn("a warning: " + warning.text);
  }
}

run_verdicts baseline::judge(const model::results &so_far) const {
  std::map<model::planned_state, std::size_t> visits_to_row;
  auto noted = so_far;
  noted.for_each_state = [&](std::size_t index, const model::state_visitor &visit) {
    so_far.for_each_state(index, [&](const model::state_record &state) {
      const auto &series = state.measurements;
      visits_to_row[state.place] =
          std::max<std::size_t>(1, series.empty() ? 0 : series.front().visits.size());
      visit(state);
    });
  };
  const auto &args = so_far.run->args;
  std::vector<run_digest> measured;
  measured.push_back(digest_run(args.empty() ? "" : args.front(), noted, m_asked.compared));
  auto compared = compare_runs(m_stored, measured, m_asked, design::stored);
  run_verdicts found{std::move(compared.result), {}, {}};
  for (const auto &[candidate, judged, cause, is_unjudged] : compared.judged) {
    for (const auto &[run, state] : candidate) {
      if (!state->taken) {
        continue;
      }
      for (const auto &row : state->rows) {
        found.by_state[row] = {judged, cause};
      }
      // More visits to one repetition are enough, since it is fresh processes that are lacking.
      const auto &place = state->rows.front();
      const auto partner = m_partners.find(place);
      const auto stored_runs = partner != m_partners.end() ? partner->second->runs().size() : 0;
      if (is_in_doubt(judged, is_unjudged, visits_to_row[place], stored_runs,
                      state->taken->is_higher_better, m_asked.threshold)) {
        found.in_doubt.push_back(place);
      }
    }
  }
  return found;
}

} // namespace nvbench::compare
