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

struct compared_runs {
  comparison result;
  /// The states that more data could decide. They point into the candidate's runs.
  std::vector<occurrence> undecided;
};

/// Only the threshold and the run spread of `rules` are used.
compared_runs compare_runs(const std::vector<run_readings> &reference,
                           const std::vector<run_readings> &candidate, standard rules, design made);

} // namespace nvbench::compare
