// A run cut down to what a comparison needs, so that its samples can be let go.
#pragma once

#include <nvbench/compare/quantity.hpp>
#include <nvbench/model/launches.hpp>
#include <nvbench/model/run_record.hpp>

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace nvbench::compare {

struct state_digest {
  model::planned_state place;
  model::status outcome = model::status::passed;
  std::string reason;
  /// Of a state that passed and has the quantity.
  std::optional<measured_mean> taken;
  /// Empty unless several processes measured it.
  measured_means by_process;
  /// Which part of a merged result it is from.
  std::uint32_t source = 0;
  const model::summary_label *label = nullptr;
  /// Its places in the result itself: one for each repetition, which `place` and the run here
  /// leave out.
  std::vector<model::planned_state> rows;
  /// Its time is that of one call, as `--smoke` and `--profile` take it.
  bool is_single_call = false;
  bool is_dropped = false;
  std::vector<model::warning> warnings;
  model::launch_list launches;

  /// One for each process; none if it has no value.
  [[nodiscard]] measured_means runs() const {
    return taken && by_process.empty() ? measured_means{*taken} : by_process;
  }
};

inline constexpr const char *cache_subject = "Cache policy";

struct run_digest {
  /// The file or program.
  std::string source;
  /// Only runs of one group are matched, so that programs which reuse a name stay apart.
  std::string group;
  model::run_record run;
  /// The ids of the devices that its states use.
  std::vector<int> devices;
  /// The user chose those devices, and their order pairs them.
  bool has_chosen_devices = false;
  std::vector<state_digest> states;
  std::string partial_reason;
  /// Each way in which the samples were taken, by subject.
  std::map<std::string, std::set<std::string>> methods;
  /// By benchmark: the program that it is from, which differs among those of a suite.
  std::map<std::size_t, std::string> programs;
  /// By benchmark: what the first of its states that lacks the quantity has instead.
  std::map<std::size_t, std::vector<std::string>> other_quantities;
};

using state_filter = std::function<bool(const model::planned_state &)>;

/// An empty `is_wanted` keeps every state.
run_digest digest_run(std::string source, const model::results &results,
                      const model::quantity &wanted, const state_filter &is_wanted = {});

/// Takes the named axes out. Of the states that then coincide it keeps the best, or with
/// `keeps_failures` one that failed. Returns how many it left out.
std::size_t ignore_axes(run_digest &run, const std::vector<std::string> &names,
                        bool keeps_failures);

/// Whether it has times, and each is that of a single call. Nothing can be judged by such a run.
bool has_only_single_calls(const run_digest &run);

/// What the runs' states have instead, if not one of them has the wanted quantity. That name is
/// then most likely misspelt.
std::vector<std::string> other_quantities(const std::vector<const run_digest *> &runs);

/// The states of a run that has yet to start.
run_digest digest_plan(const model::run_record &run, const std::vector<model::planned_state> &plan);

} // namespace nvbench::compare
