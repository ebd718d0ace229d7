#pragma once

#include <nvbench/tool/run_folder.hpp>

namespace nvbench::tool {

/// Joins the tasks' results in the suite's `results.json`, and says how the suite went. Throws
/// `usage_error` if no program had a state.
void merge_suite(const suite &whole, const std::vector<suite_task> &tasks);

} // namespace nvbench::tool
