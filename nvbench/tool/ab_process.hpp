// Runs benchmark programs one at a time, for their results.
#pragma once

#include <nvbench/measure/stopwatch.hpp>
#include <nvbench/report/stored_results.hpp>
#include <nvbench/tool/process.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace nvbench::tool {

/// While it lives, an interrupt ends the running program instead of this one.
class program_runner {
public:
  explicit program_runner(double budget_seconds);
  program_runner(const program_runner &) = delete;
  program_runner &operator=(const program_runner &) = delete;
  ~program_runner();

  /// Throws `program_failure` or `run_cut_short`. The program has ended by then.
  report::stored_results run(const std::string &program, const std::vector<std::string> &args);

private:
  process_starter m_starter;
  double m_budget_seconds;
  measure::stopwatch m_watch;
  std::filesystem::path m_folder;
};

} // namespace nvbench::tool
