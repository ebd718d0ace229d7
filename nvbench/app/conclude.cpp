#include <nvbench/app/conclude.hpp>

#include <nvbench/app/exit_status.hpp>
#include <nvbench/compare/baseline.hpp>
#include <nvbench/report/escape.hpp>
#include <nvbench/report/tailored_results.hpp>
#include <nvbench/run/recovery.hpp>

#include <unistd.h>

namespace nvbench::app {
namespace {

/// They count as passed, so nothing else at the end of a log explains the exit status. Returns
/// whether there are any.
bool tell_of_slow_states(const model::results &results) {
  std::uint64_t count = 0;
  std::string first;
  results.for_every_state([&](const model::state_record &state) {
    if (compare::is_slower_than_baseline(state) && count++ == 0) {
      first = model::short_description(*results.run, state.place);
    }
  });
  if (count != 0) {
    run::tell_user(
        report::one_line(fmt::format("SLOW against the baseline: {}{}.", first,
                                     count > 1 ? fmt::format(" and {} more", count - 1) : "")));
  }
  return count != 0;
}

} // namespace

model::results results_of(run::journal &finished, const std::string &why_stopped) {
  const bool is_partial = finished.get_counts().total() < finished.get_run().planned_states;
  return {&finished.get_run(),
          [&finished](auto... arguments) { finished.for_each_state(arguments...); },
          finished.get_counts(), is_partial ? why_stopped : "", finished.get_request().tables};
}

int conclude(run::journal &finished, const model::results &results, reporter &outputs) {
  run::recovery::defer_interrupts();
  finished.end_attempt();
  outputs.write_results(results);
  if (const auto complaint = report::tailored_results{results}.complaint(); !complaint.empty()) {
    run::tell_user("In --columns, " + complaint);
  }

  const auto &request = finished.get_request();
  const bool is_partial = !results.partial_reason.empty();
  const bool is_slower = !finished.get_baseline().empty() && tell_of_slow_states(results);
  if (!request.journal.empty()) {
    if (is_partial || outputs.has_lost_report()) {
      run::tell_user(fmt::format("The finished states are kept in '{}'; the same command with "
                                 "--resume goes on from there.",
                                 request.journal));
    } else {
      unlink(set_aside_path(request.journal).c_str());
      unlink(request.journal.c_str());
    }
  }

  if (const int interrupt = run::recovery::disarm(); interrupt != 0) {
    return exit_status::signalled(interrupt);
  }
  if (outputs.has_failed()) {
    return exit_status::usage_or_output;
  }
  const bool has_failures = results.counts[model::status::failed] != 0 && !request.allows_failures;
  if (is_partial || has_failures) {
    return exit_status::state_failed;
  }
  return is_slower && !request.allows_slowdowns ? exit_status::slower : exit_status::success;
}

std::string set_aside_path(const std::string &journal_path) { return journal_path + ".old"; }

} // namespace nvbench::app
