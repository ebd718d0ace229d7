// What to visit next. A policy keeps nothing: it reads the visits so far from the journal, so a
// fresh or a resumed process gets the same answer.
#pragma once

#include <nvbench/model/visits.hpp>
#include <nvbench/supervise/journal.hpp>

#include <functional>
#include <vector>

namespace nvbench::sweep {

struct visit_policy {
  /// A round with no visits once it is content. `budget_used` is a fraction, and 0 with no budget.
  std::function<model::visit_round(supervise::journal &, double budget_used)> next_round;
  /// How many whole rounds it is expected to ask for, which a budget leaves time for.
  std::uint64_t expected_rounds = 0;
  /// If set, it may change how a state of the plan is visited at first.
  std::function<void(model::visit &)> adjust_first{};
};

/// Each is asked only once those before it are content.
using visit_policies = std::vector<visit_policy>;

model::visit_round next_round(const visit_policies &policies, supervise::journal &finished,
                              double budget_used);

/// Once the SM clock has risen, new visits replace those that ran at the lower one.
visit_policy retiming();

/// `--race`: looks at the rivals of each contest, and then a full visit to whatever can win.
visit_policy racing(const std::vector<model::contest> &contests);

/// `--best-of`: rivals that cannot launch are skipped. If that leaves none, one of them fails.
visit_policy choosing(const std::vector<model::contest> &contests);

/// `--runs`: a full visit to every state in each of that many processes.
visit_policy repeating(std::uint64_t runs);

/// Makes a skip of a failure that only shows that the device cannot launch that configuration.
void skip_if_it_cannot_launch(model::state_record &record);

/// The states whose verdicts further visits could still change.
using doubt_finder = std::function<std::vector<model::planned_state>(supervise::journal &)>;

/// `--baseline`: visits states in doubt in fresh processes, until each has had `most_visits`.
visit_policy confirming(doubt_finder find_doubts, std::uint64_t most_visits);

} // namespace nvbench::sweep
