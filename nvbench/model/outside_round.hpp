// A round of visits that another process has chosen, as `nvbench ab` does for its programs.
#pragma once

#include <nvbench/model/benchmark_record.hpp>

#include <set>
#include <string>
#include <vector>

namespace nvbench::model {

/// The `configuration_key` of each state to visit.
using outside_round = std::set<std::string>;

/// Writes the round to `file`, and names that in the environment for the programs that start next.
/// A variable reaches them through any wrapper, and one that does not know it runs whole. An empty
/// round asks for every state.
void hand_on(const outside_round &round, const std::string &file);

/// Leaves the benchmarks only the configurations of the round that was handed on, if one was.
void keep_outside_round(std::vector<benchmark_record> &benchmarks);

} // namespace nvbench::model
