#include <nvbench/compare/baseline.hpp>

#include <nvbench/compare/matching.hpp>
#include <nvbench/model/baseline_test.hpp>

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace nvbench::compare {
namespace {

static_assert(std::is_trivially_copyable_v<std::optional<reading>>);

constexpr std::string_view verdict_tag = "nv/baseline/verdict";

struct baseline_labels {
  using label = const model::summary_label *;

  static label make(std::string_view tag, const char *name, const char *description,
                    std::optional<std::string> hint, std::optional<std::string> hide = {}) {
    return model::intern({std::string{tag}, name, description, std::move(hint), std::move(hide)});
  }

  const char *hidden = "Hidden by default.";
  label change = make("nv/baseline/change", "Change", "Change of the mean time from the baseline's",
                      "percentage");
  label outcome = make(verdict_tag, "Verdict", "FAST, SLOW, SAME or AMBG against the baseline", {});
  label low = make("nv/baseline/change/low", "Low Change",
                   "Lower end of the interval for that change", "percentage", hidden);
  label high = make("nv/baseline/change/high", "High Change",
                    "Upper end of the interval for that change", "percentage", hidden);
  label reason = make("nv/baseline/reason", "Reason", "Why the verdict is AMBG", {}, hidden);
};

} // namespace

baseline::baseline(const std::vector<run_readings> &stored,
                   const std::vector<run_readings> &planned)
    : m_readings(planned.front().states.size()) {
  for (const auto &state : match_states(stored, planned)) {
    if (state.reference.empty()) {
      continue;
    }
    // Each repetition is judged by itself, against the stored ones in turn.
    for (const auto &each : state.candidate) {
      const auto position = each.state - planned.front().states.data();
      m_readings[static_cast<std::size_t>(position)] =
          state.reference[each.state->repetition % state.reference.size()].state->taken;
    }
  }
  set_rules(default_threshold);
}

baseline::baseline(std::string_view bytes, double threshold)
    : m_readings(bytes.size() / sizeof(std::optional<reading>)) {
  std::memcpy(static_cast<void *>(m_readings.data()), bytes.data(),
              m_readings.size() * sizeof m_readings[0]);
  set_rules(threshold);
}

std::string baseline::to_bytes() const {
  return {reinterpret_cast<const char *>(m_readings.data()),
          m_readings.size() * sizeof m_readings[0]};
}

void baseline::set_rules(double threshold) {
  m_rules.threshold = threshold;
  m_rules.states = static_cast<std::size_t>(std::count_if(
      m_readings.begin(), m_readings.end(), [](const auto &each) { return each.has_value(); }));
  m_rules.risk_share = 1.0 / (model::max_baseline_doublings + 1);
}

bool baseline::is_undecided(std::uint64_t position, stats::sample_view seconds,
                            const std::vector<model::clock_run> &clocks) const {
  const auto &stored = m_readings.at(position);
  if (!stored) {
    return false;
  }
  auto so_far = read_samples(stored->timed_by, seconds, clocks);
  // How this run launches is not known until its samples are in.
  so_far.run_spread = std::max(so_far.run_spread, stored->run_spread);
  return wants_more_data(judge_runs({*stored}, {so_far}, m_rules));
}

void baseline::annotate(std::uint64_t position, model::state_record &state) const {
  const auto &stored = m_readings.at(position);
  const auto measured =
      state.outcome == model::status::passed ? read_metric({}, state) : std::nullopt;
  if (!measured) {
    return;
  }
  static const baseline_labels labels;
  const auto add = [&](const model::summary_label *label, std::optional<model::value> figure) {
    state.summaries.push_back({label, std::move(figure), {}});
  };
  if (!stored) {
    state.warnings.emplace_back("The baseline has no time for this state.");
    return;
  }
  const auto judged = judge_runs({*stored}, {measured->taken}, m_rules);
  add(labels.change, judged.change);
  add(labels.outcome, std::string{name_of(judged.outcome)});
  if (judged.range) {
    add(labels.low, judged.range->low);
    add(labels.high, judged.range->high);
  }
  if (judged.reason != doubt::none) {
    add(labels.reason, std::string{name_of(judged.reason)});
  }
}

bool is_slower_than_baseline(const model::state_record &state) {
  const model::value slow{std::string{name_of(verdict::slow)}};
  return std::any_of(state.summaries.begin(), state.summaries.end(), [&](const auto &each) {
    return each.label->tag == verdict_tag && each.figure == slow;
  });
}

} // namespace nvbench::compare
