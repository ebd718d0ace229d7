// Judges states against a stored run as they are measured.
#pragma once

#include <nvbench/compare/judge.hpp>
#include <nvbench/compare/run_readings.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nvbench::compare {

/// The stored reading for each state of a plan.
class baseline {
public:
  /// Each side is one run.
  baseline(const std::vector<run_readings> &stored, const std::vector<run_readings> &planned);
  /// From `to_bytes` in the same build.
  baseline(std::string_view bytes, double threshold);

  [[nodiscard]] std::string to_bytes() const;
  [[nodiscard]] std::size_t matched_states() const { return m_rules.states; }

  /// May be asked `model::max_baseline_doublings` times for a state, as its samples grow.
  [[nodiscard]] bool is_undecided(std::uint64_t position, stats::sample_view seconds,
                                  const std::vector<model::clock_run> &clocks) const;

  /// Adds the change and the verdict to the state's summaries.
  void annotate(std::uint64_t position, model::state_record &state) const;

private:
  void set_rules(double threshold);

  std::vector<std::optional<reading>> m_readings;
  standard m_rules;
};

/// Whether `annotate` found the state slow.
bool is_slower_than_baseline(const model::state_record &state);

} // namespace nvbench::compare
