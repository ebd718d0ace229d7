#pragma once

#include <nvbench/tool/process.hpp>
#include <nvbench/tool/run_folder.hpp>

#include <string>
#include <vector>

namespace nvbench::tool {

/// Throws `usage_error` if the suite cannot be submitted.
void check_slurm(const suite &whole);

/// Submits the shards that have unfinished tasks as a job array, and waits for its end. Returns the
/// interrupt for which it cancelled the array, or 0. Throws `usage_error` if Slurm refuses it.
int run_on_slurm(const process_starter &starter, const suite &whole,
                 const std::vector<std::string> &sbatch_args);

} // namespace nvbench::tool
