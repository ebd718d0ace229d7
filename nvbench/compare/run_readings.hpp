// A run cut down to what a comparison needs, so that its samples can be let go.
#pragma once

#include <nvbench/compare/metric.hpp>
#include <nvbench/model/run_record.hpp>

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace nvbench::compare {

struct state_reading {
  model::planned_state place;
  model::status outcome = model::status::passed;
  std::string reason;
  /// Of a state that passed and has the metric.
  std::optional<reading> taken;
  const model::summary_label *label = nullptr;
  /// Its position on the axis of repetitions, which `place` and the run here leave out.
  std::size_t repetition = 0;
};

struct run_readings {
  /// The file or program.
  std::string source;
  /// Only runs of one group are matched, so that programs which reuse a name stay apart.
  std::string group;
  model::run_record run;
  /// The ids of the devices that its states use.
  std::vector<int> devices;
  /// The user chose those devices, and their order pairs them.
  bool has_chosen_devices = false;
  std::vector<state_reading> states;
  std::string partial_reason;
  /// Each way in which the samples were taken, by subject.
  std::map<std::string, std::set<std::string>> methods;
  /// By benchmark: what the first of its states that lacks the metric has instead.
  std::map<std::size_t, std::vector<std::string>> other_metrics;
};

using state_filter = std::function<bool(const model::planned_state &)>;

/// An empty `is_wanted` keeps every state.
run_readings read_run(std::string source, const model::results &results, const metric &wanted,
                      const state_filter &is_wanted = {});

/// The states of a run that has yet to start.
run_readings read_plan(const model::run_record &run, const std::vector<model::planned_state> &plan);

} // namespace nvbench::compare
