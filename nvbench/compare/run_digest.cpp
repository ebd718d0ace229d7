#include <nvbench/compare/run_digest.hpp>

#include <nvbench/model/repetitions.hpp>
#include <nvbench/model/suite_name.hpp>

#include <algorithm>
#include <iterator>

namespace nvbench::compare {
namespace {

state_digest &add_state(run_digest &into, const model::planned_state &place) {
  auto &devices = into.devices;
  if (place.device && std::find(devices.begin(), devices.end(), *place.device) == devices.end()) {
    devices.push_back(*place.device);
  }
  auto &added = into.states.emplace_back();
  added.place = place;
  return added;
}

/// NVBench stores a state that threw as skipped.
bool is_failure_in_disguise(const model::state_record &state) {
  return state.outcome == model::status::skipped && state.reason.rfind("Unexpected error", 0) == 0;
}

/// A benchmark whose own code asks for one call has no better time to offer.
bool asks_for_single_calls(const model::run_record &run, const model::state_record &state) {
  const auto &args = state.source && *state.source < run.sources.size()
                         ? run.sources[*state.source].args
                         : run.args;
  return std::any_of(args.begin(), args.end(), [](const auto &each) {
    return each == "--smoke" || each == "--profile" || each == "--run-once";
  });
}

void note_method(run_digest &into, const model::measurement_record &series) {
  const auto note = [&](const char *subject, const std::string &method) {
    if (!method.empty()) {
      into.methods[subject].insert(method);
    }
  };
  note(cache_subject, series.cache);
  note("Stopping criterion", series.criterion);
  note("Measured by", series.has_method ? "this library" : "NVBench");
  if (series.has_method && model::row_of(series.kind).is_on_device) {
    note("Launches", series.is_gated ? "gated" : "ungated");
  }
}

/// Takes axes out of a run. `note` gets each state with each axis that it loses, and its position.
template <typename Test, typename Note>
void remove_axes(run_digest &from, Test is_removed, Note note) {
  const auto whole = from.run.benchmarks;
  for (auto &benchmark : from.run.benchmarks) {
    auto &axes = benchmark.axes;
    axes.erase(std::remove_if(axes.begin(), axes.end(), is_removed), axes.end());
    benchmark.planned.reset();
  }
  for (auto &state : from.states) {
    const auto &before = whole[state.place.benchmark];
    const auto &after = from.run.benchmarks[state.place.benchmark];
    if (before.axes.size() == after.axes.size()) {
      continue;
    }
    const auto positions = model::axis_positions(before, state.place.configuration);
    std::vector<std::size_t> kept;
    for (std::size_t i = 0; i < positions.size(); ++i) {
      if (is_removed(before.axes[i])) {
        note(state, before.axes[i], positions[i]);
      } else {
        kept.push_back(positions[i]);
      }
    }
    state.place.configuration = model::configuration_at(after, kept);
  }
}

void remove_repetition_axis(run_digest &run) {
  remove_axes(
      run, [](const model::axis &each) { return each.is_repetition; }, [](const auto &...) {});
}

/// The least stands for the states that it is merged with.
std::pair<int, double> merit_of(const state_digest &state, bool keeps_failures) {
  if (state.outcome == model::status::failed) {
    return {keeps_failures ? 0 : 4, 0};
  }
  if (const auto &taken = state.taken) {
    return {state.is_dropped ? 2 : 1, taken->is_higher_better ? -taken->mean : taken->mean};
  }
  return {3, 0};
}

} // namespace

run_digest digest_run(std::string source, const model::results &results,
                      const model::quantity &wanted, const state_filter &is_wanted) {
  run_digest found;
  found.source = std::move(source);
  found.run = *results.run;
  found.partial_reason = results.partial_reason;
  const auto add = [&](const model::state_record &state,
                       const std::vector<model::planned_state> &rows) {
    auto &added = add_state(found, state.place);
    added.rows = rows;
    if (found.programs.count(state.place.benchmark) == 0) {
      found.programs[state.place.benchmark] = model::program_of(found.run, state);
    }
    added.outcome = is_failure_in_disguise(state) ? model::status::failed : state.outcome;
    added.reason = state.reason;
    added.launches = model::launches_of(state);
    added.is_dropped = state.is_dropped;
    if (const auto read =
            state.outcome == model::status::passed ? read_quantity(wanted, state) : std::nullopt) {
      added.taken = read->taken;
      added.by_process = read->by_process;
      added.source = state.source.value_or(0);
      added.label = read->label;
      std::copy_if(state.warnings.begin(), state.warnings.end(), std::back_inserter(added.warnings),
                   [](const auto &each) { return !each.is(model::warning_of::baseline); });
      if (const auto *series = read->series) {
        note_method(found, *series);
        added.is_single_call =
            series->sample_count() == 1 && asks_for_single_calls(found.run, state);
      }
    } else if (state.outcome == model::status::passed &&
               found.other_quantities.count(state.place.benchmark) == 0) {
      found.other_quantities[state.place.benchmark] = quantity_names(state);
    }
  };
  auto chosen = results;
  chosen.for_each_state = [&](std::size_t benchmark, const model::state_visitor &visit) {
    results.for_each_state(benchmark, [&](const model::state_record &state) {
      if (!is_wanted || is_wanted(state.place)) {
        visit(state);
      }
    });
  };
  for (std::size_t benchmark = 0; benchmark < found.run.benchmarks.size(); ++benchmark) {
    model::for_each_pooled_state(chosen, benchmark, add);
  }
  remove_repetition_axis(found);
  return found;
}

std::size_t ignore_axes(run_digest &run, const std::vector<std::string> &names,
                        bool keeps_failures) {
  using labels = std::map<std::string, std::string>;
  std::map<const state_digest *, labels> settings;
  remove_axes(
      run,
      [&](const model::axis &each) {
        return std::find(names.begin(), names.end(), each.name) != names.end();
      },
      [&](const state_digest &state, const model::axis &lost, std::size_t at) {
        settings[&state][lost.name] = lost.label_at(at);
      });
  std::map<model::planned_state, std::vector<const state_digest *>> merged;
  for (const auto &state : run.states) {
    merged[state.place].push_back(&state);
  }
  std::vector<state_digest> kept;
  for (const auto &[place, rivals] : merged) {
    const auto *best =
        *std::min_element(rivals.begin(), rivals.end(), [&](const auto *a, const auto *b) {
          return merit_of(*a, keeps_failures) < merit_of(*b, keeps_failures);
        });
    for (const auto &[axis, label] : settings[best]) {
      run.methods["Axis " + axis].insert(label);
    }
    kept.push_back(*best);
  }
  const auto left_out = run.states.size() - kept.size();
  run.states = std::move(kept);
  return left_out;
}

bool has_only_single_calls(const run_digest &run) {
  const auto &all = run.states;
  return std::any_of(all.begin(), all.end(),
                     [](const auto &each) { return each.is_single_call; }) &&
         std::all_of(all.begin(), all.end(),
                     [](const auto &each) { return each.is_single_call || !each.taken; });
}

std::vector<std::string> other_quantities(const std::vector<const run_digest *> &runs) {
  std::vector<std::string> known;
  for (const auto *run : runs) {
    if (std::any_of(run->states.begin(), run->states.end(),
                    [](const auto &state) { return state.taken.has_value(); })) {
      return {};
    }
    for (const auto &[benchmark, names] : run->other_quantities) {
      std::copy_if(names.begin(), names.end(), std::back_inserter(known), [&](const auto &name) {
        return std::find(known.begin(), known.end(), name) == known.end();
      });
    }
  }
  return known;
}

run_digest digest_plan(const model::run_record &run,
                       const std::vector<model::planned_state> &plan) {
  run_digest found;
  found.run = run;
  std::map<model::planned_state, std::size_t> positions;
  for (const auto &row : plan) {
    const auto first = model::first_repetition(run.benchmarks[row.benchmark], row);
    const auto [known, is_new] = positions.try_emplace(first, found.states.size());
    (is_new ? add_state(found, row) : found.states[known->second]).rows.push_back(row);
  }
  remove_repetition_axis(found);
  return found;
}

} // namespace nvbench::compare
