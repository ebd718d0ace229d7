#pragma once

#include <nvbench/model/state_context.hpp>
#include <nvbench/supervise/journal.hpp>
#include <nvbench/support/stopwatch.hpp>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace nvbench::sweep {

/// The rest of a budget is for the last state's clean-up, the reports and the process's exit.
inline constexpr double budget_for_states = 0.95;

/// Watches a sweep's wall time: it shares out `--budget`, and draws the progress line.
class pacer {
public:
  /// The run's time counts from `start`.
  pacer(supervise::journal &finished, std::optional<double> budget, bool shows_progress,
        std::chrono::steady_clock::time_point start);

  /// For the visit that is about to begin.
  [[nodiscard]] model::state_context next_context() const;
  /// As a fraction; 0 with no budget.
  [[nodiscard]] double budget_used() const { return m_budget ? elapsed() / *m_budget : 0; }
  /// What a budget has bought, and whether it was kept; empty if there is nothing to say.
  [[nodiscard]] std::string account() const;

private:
  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - m_start}.count();
  }
  /// In this round and those that are expected, the next visit included.
  [[nodiscard]] double visits_left() const;
  [[nodiscard]] std::optional<model::time_share> next_share() const;
  [[nodiscard]] std::optional<double> seconds_left() const;
  [[nodiscard]] std::string progress_text() const;

  supervise::journal &m_finished;
  std::optional<double> m_budget;
  bool m_shows_progress;
  std::chrono::steady_clock::time_point m_start;
  /// How many visits came before `m_watch` started.
  std::uint64_t m_earlier_visits;
  support::stopwatch m_watch;
};

} // namespace nvbench::sweep
