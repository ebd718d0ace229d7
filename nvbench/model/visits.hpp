// A sweep is rounds of visits to states. The first round is its plan, and policies name the rest.
#pragma once

#include <nvbench/model/state_record.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace nvbench::model {

struct visit {
  planned_state place;
  /// If not 0, it is only a look: about this many samples of the main series, and nothing else.
  std::uint64_t look_samples = 0;
  /// It is one of several candidates, and need not be able to launch.
  bool is_candidate = false;
};

struct visit_round {
  std::vector<visit> visits;
  /// For the log, as `Run 2 of 10`.
  std::string purpose;
  bool wants_fresh_process = false;
  /// Whether the results are whole without it.
  bool is_optional = false;
  /// Each of its visits is to replace one that ran before the SM clock rose.
  bool replaces = false;
  /// How many more rounds of its size a budget must leave time for.
  std::uint64_t later_rounds = 0;
};

struct finished_visit {
  std::uint32_t process = 0;
  /// That of a look `is_dropped`, until a full visit takes its place.
  state_record record;

  [[nodiscard]] bool has_passed() const { return record.outcome == status::passed; }
};

/// The visits to one state, in the order made. There is at least one.
using visit_history = std::vector<finished_visit>;

/// What each visit gave a figure that no series stands behind, such as a benchmark's own summary.
/// Empty for one visit.
std::vector<double> figures_by_visit(const summary_record &pooled);

/// A state fails if any visit does, and else passes if any does.
inline status outcome_of_both(status a, status b) {
  return a == status::failed || b == status::skipped ? a : b;
}

/// The state's one record: that of all its full visits that passed, or else of its looks. It uses
/// up `visits`, and lends one of their records.
state_record &pool_visits(visit_history &visits);

} // namespace nvbench::model
