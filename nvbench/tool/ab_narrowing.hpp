#pragma once

#include <nvbench/compare/matching.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace nvbench::tool {

/// Whether `args` hold `flag`, alone or with `=` and a value.
bool has_flag(const std::vector<std::string> &args, std::string_view flag);

/// `args` with the `-b` and `-a` flags added that skip most states but the `undecided` ones. It
/// writes only what NVBench's parser reads as ours does. `reference` and `candidate` are runs of
/// `args`, and `undecided` is not empty.
std::vector<std::string> narrowed_arguments(const std::vector<std::string> &args,
                                            const model::run_record &reference,
                                            const model::run_record &candidate,
                                            const std::vector<compare::occurrence> &undecided);

} // namespace nvbench::tool
