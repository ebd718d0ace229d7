#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace nvbench::run {

/// Names the running program even after its file has been rebuilt or removed.
inline constexpr const char *program_path = "/proc/self/exe";

/// How this process was started, so that it can be started again under the same process id.
class process_image {
public:
  /// The first call must come before `main`, which may change its arguments, environment and
  /// folder.
  static process_image &get();

  [[nodiscard]] const std::vector<std::string> &args() const { return m_args; }

  /// What the image before this one passed to `replace`; empty in the first.
  [[nodiscard]] const std::string &message() const { return m_message; }

  /// The seconds since the first image started.
  [[nodiscard]] double age() const;

  /// Starts the program anew, with `kept_file` still open. It is safe in a signal handler, and
  /// returns only if that fails.
  void replace(std::string_view message, int kept_file);

private:
  process_image();

  std::vector<std::string> m_args;
  std::vector<std::string> m_environment;
  std::vector<char *> m_argv;
  std::vector<char *> m_envp;
  std::string m_folder;
  std::string m_message;
  /// On the steady clock, which a new image shares.
  std::chrono::nanoseconds m_start;
};

} // namespace nvbench::run
