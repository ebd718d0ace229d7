// Completion for bash and zsh. Their scripts only pass the line to the program, which answers from
// its own flags and benchmarks.
#pragma once

#include <nvbench/model/benchmark_record.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace nvbench::cli {

/// `shell` is `bash` or `zsh`.
std::string completion_script(std::string_view shell, std::string_view program);

/// Whether these are the arguments with which such a script calls the program.
bool asks_to_complete(const std::vector<std::string> &args);

/// The line `files`, or else the line `words` and one for each candidate.
std::string complete(const std::vector<std::string> &args,
                     const std::vector<model::benchmark_record> &registered);

} // namespace nvbench::cli
