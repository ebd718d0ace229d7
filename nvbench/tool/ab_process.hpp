// Runs benchmark programs one at a time, for their results.
#pragma once

#include <nvbench/report/stored_results.hpp>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

namespace nvbench::tool {

/// The text is a sentence that names the program and the cause.
struct program_failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A run was ended from outside.
struct run_cut_short {
  /// 0 if the time ran out.
  int signal = 0;
};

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
  [[nodiscard]] pid_t spawn(std::vector<std::string> command, const std::string &log) const;
  /// Returns the status, as `waitpid` gives it.
  [[nodiscard]] int wait_for(pid_t child) const;

  std::chrono::time_point<std::chrono::steady_clock, std::chrono::duration<double>> m_deadline;
  sigset_t m_awaited{};
  sigset_t m_earlier_mask{};
  std::filesystem::path m_folder;
};

} // namespace nvbench::tool
