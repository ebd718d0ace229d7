#pragma once

#include <nvbench/compare/comparison.hpp>
#include <nvbench/compare/judge.hpp>
#include <nvbench/compare/matching.hpp>

#include <cstdint>
#include <vector>

namespace nvbench::compare {

enum class design : std::uint8_t {
  /// The runs were made at any time.
  stored,
  /// Each side's runs come in rounds of `runs_per_round`, which were made together.
  interleaved
};

struct judged_state {
  /// It points into the candidate's runs.
  std::vector<state_in_run> candidate;
  judgement judged;
  std::string cause;
  /// It has no verdict, and that keeps the comparison from passing.
  bool is_unjudged = false;
};

struct compared_runs {
  comparison result;
  /// From these, `--baseline` and `ab` choose what to visit again.
  std::vector<judged_state> judged;
};

compared_runs compare_runs(const std::vector<run_digest> &reference,
                           const std::vector<run_digest> &candidate,
                           const model::comparison_request &asked, design made);

} // namespace nvbench::compare
