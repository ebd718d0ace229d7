#include <nvbench/run/process_image.hpp>

#include <nvbench/run/system.hpp>

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace nvbench::run {
namespace {

/// Its value is the process id, its start and the message, with a space between each two.
constexpr const char *variable = "NVBENCH_RECOVERY";

std::chrono::nanoseconds steady_now() {
  return std::chrono::steady_clock::now().time_since_epoch();
}

} // namespace

process_image &process_image::get() {
  static auto &image = *new process_image;
  return image;
}

process_image::process_image() : m_start{steady_now()} {
  std::ifstream command_line{"/proc/self/cmdline"};
  for (std::string arg; std::getline(command_line, arg, '\0');) {
    m_args.push_back(arg);
  }
  std::error_code ignored;
  m_folder = std::filesystem::current_path(ignored);

  if (const char *passed = std::getenv(variable)) {
    if (const auto prefix = fmt::format("{} ", getpid());
        std::string_view{passed}.rfind(prefix, 0) == 0) {
      char *rest = nullptr;
      m_start = std::chrono::nanoseconds{std::strtoll(passed + prefix.size(), &rest, 10)};
      m_message = *rest == ' ' ? rest + 1 : rest;
      // `ps` and `pkill` would otherwise know the process as "exe".
      prctl(PR_SET_NAME, std::filesystem::path{m_args.at(0)}.filename().c_str());
    }
    unsetenv(variable);
  }

  // The first entry is set aside for the message.
  m_environment.emplace_back();
  for (char **entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    m_environment.emplace_back(*entry);
  }
  m_argv = null_terminated(m_args);
  m_envp = null_terminated(m_environment);
}

double process_image::age() const {
  return std::chrono::duration<double>{steady_now() - m_start}.count();
}

void process_image::replace(std::string_view message, int kept_file) {
  std::array<char, 256> entry{};
  fmt::format_to_n(entry.data(), entry.size() - 1, "{}={} {} {}", variable, getpid(),
                   m_start.count(), message);
  m_envp[0] = entry.data();

  // A folder that is gone leaves the current one, which is the best there is.
  [[maybe_unused]] const int ignored = chdir(m_folder.c_str());
  dup2(real_stdout(), STDOUT_FILENO);
  fcntl(kept_file, F_SETFD, 0);
  execve(program_path, m_argv.data(), m_envp.data());
}

} // namespace nvbench::run
