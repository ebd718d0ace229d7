#include <nvbench/compare/compare_runs.hpp>

#include <nvbench/compare/causes.hpp>
#include <nvbench/compare/comparison.hpp>
#include <nvbench/compare/matching.hpp>
#include <nvbench/compare/peers.hpp>
#include <nvbench/compare/ruling.hpp>
#include <nvbench/compare/run_digest.hpp>
#include <nvbench/stats/moments.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <vector>

namespace nvbench::compare {
namespace {

using facts = std::map<std::string, std::set<std::string>>;

facts facts_of(const std::vector<run_digest> &runs) {
  facts found;
  const auto note = [&](const std::string &subject, const std::string &fact) {
    if (!fact.empty()) {
      found[subject].insert(fact);
    }
  };
  for (const auto &each : runs) {
    for (const auto &[subject, methods] : each.methods) {
      found[subject].insert(methods.begin(), methods.end());
    }
    for (const auto &context : each.run.contexts) {
      note("Host", context.host);
      note("System", context.system);
      note("CPU", context.cpu);
      note("Driver", context.driver);
      note("Driver's CUDA", context.driver_cuda);
      note("Toolkit", context.toolkit);
      for (const auto &[name, held] : context.flags.get_entries()) {
        note("--" + name, model::to_text(held));
      }
      for (const auto &[name, held] : context.user.get_entries()) {
        note("Context " + name, model::to_text(held));
      }
    }
    for (const int id : each.devices) {
      const auto device = device_of(each.run, id);
      note("GPU", device.name);
      note("GPU index", fmt::to_string(id));
      note("GPU UUID", device.uuid);
      if (device.has_ecc) {
        note("GPU ECC", *device.has_ecc ? "on" : "off");
      }
      for (const auto *key : {"sm_default_clock_rate", "global_memory_bus_peak_clock_rate",
                              "number_of_sms", "ptx_version"}) {
        if (const auto *held = model::find_value(device.properties, key)) {
          note(fmt::format("GPU {}", key), model::to_text(*held));
        }
      }
    }
  }
  return found;
}

/// What both sides record of their machine and method, and record differently.
std::vector<difference> find_differences(const std::vector<run_digest> &reference,
                                         const std::vector<run_digest> &candidate) {
  const auto after = facts_of(candidate);
  std::vector<difference> found;
  for (const auto &[subject, before] : facts_of(reference)) {
    if (const auto other = after.find(subject); other != after.end() && other->second != before) {
      found.push_back({subject, fmt::to_string(fmt::join(before, ", ")),
                       fmt::to_string(fmt::join(other->second, ", "))});
    }
  }
  return found;
}

using model::status;
using states_in_runs = std::vector<state_in_run>;

const model::benchmark_record &benchmark_of(const state_in_run &where) {
  return where.run->run.benchmarks.at(where.state->place.benchmark);
}

std::string state_name_of(const state_in_run &where) {
  const auto &benchmark = benchmark_of(where);
  const auto &place = where.state->place;
  return model::state_name(benchmark, place.device,
                           model::axis_positions(benchmark, place.configuration));
}

const state_digest *find_outcome(const states_in_runs &side, status wanted) {
  const auto found = std::find_if(side.begin(), side.end(), [&](const auto &each) {
    return each.state->outcome == wanted && each.state->reason != model::only_traced;
  });
  return found == side.end() ? nullptr : found->state;
}

/// A single call tells nothing beside a series.
measured_means means_of(const states_in_runs &side) {
  measured_means series;
  measured_means single_calls;
  for (const auto &each : side) {
    auto &into = each.state->is_single_call ? single_calls : series;
    const auto runs = each.state->runs();
    into.insert(into.end(), runs.begin(), runs.end());
  }
  return series.empty() ? single_calls : series;
}

/// Keeps the rounds in which every run has a value for the state.
paired_runs whole_rounds_of(const matched_state &matched, const run_digest *first_reference,
                            const run_digest *first_candidate) {
  std::map<std::size_t, std::pair<measured_means, measured_means>> rounds;
  const auto round_of = [](const state_in_run &each, const run_digest *first) {
    return static_cast<std::size_t>(each.run - first) / runs_per_round;
  };
  for (const auto &each : matched.reference) {
    if (each.state->taken) {
      rounds[round_of(each, first_reference)].first.push_back(*each.state->taken);
    }
  }
  for (const auto &each : matched.candidate) {
    if (each.state->taken) {
      rounds[round_of(each, first_candidate)].second.push_back(*each.state->taken);
    }
  }
  paired_runs state;
  for (const auto &[number, round] : rounds) {
    if (round.first.size() == runs_per_round && round.second.size() == runs_per_round) {
      state.reference.insert(state.reference.end(), round.first.begin(), round.first.end());
      state.candidate.insert(state.candidate.end(), round.second.begin(), round.second.end());
    }
  }
  return state;
}

uncompared_state explain_absence(const matched_state &state) {
  const auto &named = state.candidate.empty() ? state.reference.front() : state.candidate.front();
  const bool is_unchanged = was_left_out_as_unchanged(state);
  const bool was_timed =
      !is_unchanged && (!means_of(state.reference).empty() || was_only_traced(state.reference));
  const auto absent = [&](absence kind, std::string reason, const state_digest *cause = nullptr) {
    if (cause != nullptr && !cause->reason.empty()) {
      reason.append(": ").append(cause->reason);
    }
    return uncompared_state{state.title, state_name_of(named),    kind, std::move(reason),
                            was_timed,   benchmark_of(named).name};
  };
  if (const auto *failed = find_outcome(state.candidate, status::failed)) {
    return absent(absence::failed, "failed in the new run", failed);
  }
  if (state.candidate.empty()) {
    return absent(absence::only_in_reference, "only in the reference");
  }
  if (state.reference.empty()) {
    return absent(absence::only_in_candidate, "only in the new run");
  }
  if (const auto *failed = find_outcome(state.reference, status::failed);
      failed != nullptr && !was_timed) {
    return absent(absence::no_value, "failed in the reference", failed);
  }
  if (is_unchanged) {
    const auto &reason = state.candidate.front().state->reason;
    return absent(absence::unchanged,
                  std::string{reason == model::only_traced ? model::launches_unchanged : reason});
  }
  if (was_only_traced(state.candidate) || was_only_traced(state.reference)) {
    return absent(absence::no_value, "traced, but not timed on both sides");
  }
  const auto *skipped_before = find_outcome(state.reference, status::skipped);
  if (const auto *skipped = find_outcome(state.candidate, status::skipped)) {
    return skipped_before != nullptr && !was_timed
               ? absent(absence::skipped_on_both_sides, "skipped on both sides", skipped)
               : absent(absence::no_value, "skipped in the new run", skipped);
  }
  return skipped_before != nullptr
             ? absent(absence::no_value, "skipped in the reference", skipped_before)
             : absent(absence::no_value, was_timed ? "the new run has no such value"
                                                   : "the reference has no such value");
}

/// Of each kind of warning, the first run's speak for all.
std::vector<std::string> warnings_of(const states_in_runs &side) {
  std::vector<std::string> found;
  std::map<std::string_view, const state_digest *> first_to_warn;
  for (const auto &each : side) {
    for (const auto &[code, text] : each.state->warnings) {
      if (first_to_warn.try_emplace(code.empty() ? text : code, each.state).first->second ==
          each.state) {
        found.push_back(text);
      }
    }
  }
  return found;
}

side_value value_of(const measured_means &runs, const states_in_runs &side) {
  stats::moments means;
  stats::moments noises;
  for (const auto &run : runs) {
    means.add(run.mean);
    if (run.scatter == spread::known) {
      noises.add(run.noise);
    }
  }
  return {means.mean(), noises.count() == 0 ? std::nullopt : std::optional{noises.mean()},
          runs.size(), warnings_of(side)};
}

double slowdown_of(const compared_state &state, bool is_higher_better) {
  const double base = is_higher_better ? state.candidate.mean : state.reference.mean;
  const double other = is_higher_better ? state.reference.mean : state.candidate.mean;
  return base == other ? 0 : (other - base) / std::abs(base);
}

std::string device_heading(const matched_state &state, const state_in_run &where) {
  const auto id = where.state->place.device;
  const auto name = id ? device_of(where.run->run, *id).name : "";
  return id && !state.goes_by_model ? fmt::format("[{}] {}", *id, name) : name;
}

comparison_table start_table(const matched_state &state) {
  const auto &named = *std::find_if(state.candidate.begin(), state.candidate.end(),
                                    [](const auto &each) { return each.state->taken.has_value(); });
  comparison_table table;
  table.benchmark = benchmark_of(named).name;
  table.title = state.title;
  table.device = device_heading(state, named);
  if (const auto before = device_heading(state, state.reference.front()); before != table.device) {
    table.device = fmt::format("{} -> {}", before, table.device);
  }
  for (const auto &axis : benchmark_of(named).axes) {
    table.axis_names.push_back(axis.name);
  }
  const auto &label = *named.state->label;
  table.quantity_name = label.name.value_or(label.tag);
  table.quantity_hint = label.hint.value_or("");
  return table;
}

std::vector<std::string> axis_labels(const state_in_run &where, const comparison_table &table,
                                     std::string (model::axis::*label_at)(std::size_t) const) {
  const auto &benchmark = benchmark_of(where);
  const auto positions = model::axis_positions(benchmark, where.state->place.configuration);
  std::vector<std::string> labels(table.axis_names.size());
  // Another run of the same side may order its axes differently.
  for (std::size_t axis = 0; axis < positions.size(); ++axis) {
    const auto &names = table.axis_names;
    const auto column = std::find(names.begin(), names.end(), benchmark.axes[axis].name);
    labels.at(static_cast<std::size_t>(column - names.begin())) =
        (benchmark.axes[axis].*label_at)(positions[axis]);
  }
  return labels;
}

/// Numbers the pairs of processes, with their devices, as it meets them.
class circle_numbers {
public:
  std::size_t of(const matched_state &state) {
    const auto origin_of = [](const state_in_run &where) {
      return origin{where.run, where.state->source, where.state->place.device};
    };
    const std::pair both{origin_of(state.reference.front()), origin_of(state.candidate.front())};
    return m_numbers.try_emplace(both, m_numbers.size()).first->second;
  }

private:
  using origin = std::tuple<const run_digest *, std::uint32_t, std::optional<int>>;
  std::map<std::pair<origin, origin>, std::size_t> m_numbers;
};

/// Returns whether any of the runs is partial.
bool describe_side(const std::vector<run_digest> &runs, std::string_view role,
                   std::vector<std::string> &sources, std::vector<std::string> &notes) {
  bool is_partial = false;
  for (const auto &run : runs) {
    if (sources.empty() || sources.back() != run.source) {
      sources.push_back(run.source);
    }
    if (!run.partial_reason.empty()) {
      is_partial = true;
      notes.push_back(
          fmt::format("The {} '{}' is partial. {}", role, run.source, run.partial_reason));
    }
  }
  return is_partial;
}

} // namespace

compared_runs compare_runs(const std::vector<run_digest> &reference,
                           const std::vector<run_digest> &candidate,
                           const model::comparison_request &asked, design made) {
  compared_runs found;
  auto &result = found.result;
  result.threshold = asked.threshold;
  result.allowed = asked.allowed;
  result.differences = find_differences(reference, candidate);
  describe_side(reference, "reference", result.reference_sources, result.notes);
  result.is_partial = describe_side(candidate, "new run", result.candidate_sources, result.notes);

  const auto matched = match_states(reference, candidate);
  std::vector<std::pair<const matched_state *, std::size_t>> comparable;
  std::vector<paired_runs> pairs;
  circle_numbers circles;
  for (const auto &each : matched) {
    if (each.is_on_unpaired_device && candidate.front().has_chosen_devices &&
        !reference.front().has_chosen_devices) {
      continue;
    }
    auto runs = made == design::interleaved
                    ? whole_rounds_of(each, reference.data(), candidate.data())
                    : paired_runs{means_of(each.reference), means_of(each.candidate)};
    if (runs.reference.empty() || runs.candidate.empty() ||
        find_outcome(each.candidate, status::failed) != nullptr) {
      result.uncompared.push_back(explain_absence(each));
    } else {
      runs.circle = circles.of(each);
      comparable.emplace_back(&each, pairs.size());
      pairs.push_back(std::move(runs));
    }
  }
  std::stable_sort(comparable.begin(), comparable.end(),
                   [](const auto &a, const auto &b) { return a.first->table < b.first->table; });

  const test_rules common{asked.threshold, asked.run_spread, pairs.size()};
  const auto each_rules =
      made == design::stored ? rules_among(pairs, common) : std::vector(pairs.size(), common);
  bool is_one_run = made == design::stored && !comparable.empty();
  const matched_state *previous = nullptr;
  for (const auto &[state, index] : comparable) {
    auto &before = pairs[index].reference;
    auto &after = pairs[index].candidate;
    const auto &rules = each_rules[index];
    if (previous == nullptr || previous->table != state->table) {
      result.tables.push_back(start_table(*state));
    }
    previous = state;
    judgement judged;
    if (made == design::interleaved) {
      const auto decided = judge_rounds(before, after, rules);
      judged = decided.judged;
      before.resize(decided.rounds * runs_per_round);
      after.resize(before.size());
    } else {
      judged = judge_runs(before, after, rules);
      is_one_run = is_one_run && is_same_run(before, after);
    }
    auto &table = result.tables.back();
    const auto &named = state->candidate.front();
    table.states.push_back({state_name_of(named), axis_labels(named, table, &model::axis::label_at),
                            axis_labels(named, table, &model::axis::short_label_at),
                            value_of(before, state->reference), value_of(after, state->candidate),
                            judged});
    table.states.back().cause = cause_of(judged.outcome, *state);
    table.states.back().slowdown = slowdown_of(table.states.back(), after.front().is_higher_better);
    found.judged.push_back({state->candidate, judged, table.states.back().cause,
                            is_unjudged(result, table.states.back())});
  }
  if (is_one_run) {
    result.notes.emplace_back("Both sides hold the very same measurements.");
  }
  return found;
}

} // namespace nvbench::compare
