#include <nvbench/tool/ab_process.hpp>

#include <nvbench/app/exit_status.hpp>
#include <nvbench/cli/refusal.hpp>
#include <nvbench/cli/text.hpp>
#include <nvbench/report/json_reader.hpp>
#include <nvbench/run/system.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <thread>

namespace nvbench::tool {
namespace {

/// Gives the program time to undo what it did to the GPU, such as locking its clocks.
void end_process_group(pid_t leader) {
  constexpr int polls = 200;
  kill(-leader, SIGTERM);
  siginfo_t ended{};
  for (int poll = 0; poll < polls && ended.si_pid == 0; ++poll) {
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
    // Left unreaped, so that the group's id cannot pass to another.
    waitid(P_PID, static_cast<id_t>(leader), &ended, WEXITED | WNOHANG | WNOWAIT);
  }
  kill(-leader, SIGKILL);
  waitpid(leader, nullptr, 0);
}

std::string last_words(const std::string &log) {
  constexpr std::streamoff most_bytes = 400;
  std::ifstream file{log, std::ios::ate};
  file.seekg(std::max<std::streamoff>(0, file.tellg() - most_bytes));
  return std::string{cli::trimmed(std::string{std::istreambuf_iterator<char>{file}, {}})};
}

[[noreturn]] void fail_program(const std::string &program, std::string_view how,
                               std::string_view cause) {
  throw program_failure{cli::as_sentence(
      fmt::format("{} {}{}{}", cli::shown(program), how, cause.empty() ? "" : ": ", cause))};
}

} // namespace

program_runner::program_runner(double budget_seconds)
    : m_deadline{std::chrono::steady_clock::now() + std::chrono::duration<double>{budget_seconds}} {
  std::error_code error;
  auto pattern = (std::filesystem::temp_directory_path(error) / "nvbench-ab-XXXXXX").string();
  if (error || mkdtemp(pattern.data()) == nullptr) {
    cli::refuse("No temporary folder can be made ({}); set TMPDIR to a writable folder",
                error ? error.message() : std::strerror(errno));
  }
  m_folder = std::filesystem::absolute(pattern);

  sigemptyset(&m_awaited);
  for (const int each : {SIGCHLD, SIGINT, SIGTERM}) {
    sigaddset(&m_awaited, each);
  }
  // Under nohup a hang-up stays ignored.
  struct sigaction on_hang_up {};
  sigaction(SIGHUP, nullptr, &on_hang_up);
  if (on_hang_up.sa_handler != SIG_IGN) {
    sigaddset(&m_awaited, SIGHUP);
  }
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &m_awaited, &m_earlier_mask);
}

program_runner::~program_runner() {
  std::error_code ignored;
  std::filesystem::remove_all(m_folder, ignored);
  sigprocmask(SIG_SETMASK, &m_earlier_mask, nullptr);
}

pid_t program_runner::spawn(std::vector<std::string> command, const std::string &log) const {
  const auto argv = run::null_terminated(command);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT,
                                   S_IRUSR | S_IWUSR);
  sigset_t ignored_here;
  sigemptyset(&ignored_here);
  sigaddset(&ignored_here, SIGPIPE);
  sigaddset(&ignored_here, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  posix_spawnattr_setsigmask(&attributes, &m_earlier_mask);
  // In a group of its own, a wrapper script can be ended with all that it started.
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t child = 0;
  const int error = posix_spawn(&child, argv[0], &files, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    fail_program(command.front(), "could not be started", std::strerror(error));
  }
  return child;
}

int program_runner::wait_for(pid_t child) const {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    const timespec pause{0, 100'000'000};
    const int signal = sigtimedwait(&m_awaited, nullptr, &pause);
    const bool is_interrupt = signal > 0 && signal != SIGCHLD;
    if (is_interrupt || std::chrono::steady_clock::now() >= m_deadline) {
      end_process_group(child);
      throw run_cut_short{is_interrupt ? signal : 0};
    }
  }
  return status;
}

report::stored_results program_runner::run(const std::string &program,
                                           const std::vector<std::string> &args) {
  const auto folder = m_folder / "run";
  std::filesystem::remove_all(folder);
  std::filesystem::create_directory(folder);
  const std::string result = folder / "result.json";
  const std::string log = folder / "stderr";

  // NVBench keeps its samples only with this flag.
  std::vector<std::string> command{program, "--jsonbin", result};
  command.insert(command.end(), args.begin(), args.end());
  const int status = wait_for(spawn(std::move(command), log));

  if (WIFSIGNALED(status)) {
    fail_program(program, fmt::format("was ended by a signal ({})", strsignal(WTERMSIG(status))),
                 last_words(log));
  }
  const int code = WEXITSTATUS(status);
  const bool has_result = std::filesystem::exists(result);
  if (code != 0 && !(code == app::exit_status::state_failed && has_result)) {
    fail_program(program, fmt::format("exited with status {}", code), last_words(log));
  }
  if (!has_result) {
    fail_program(program, "wrote no result; it must be a benchmark that takes --jsonbin", "");
  }
  try {
    auto stored = report::read_results(result);
    if (!stored.partial_reason.empty()) {
      fail_program(program, "did not finish", stored.partial_reason);
    }
    return stored;
  } catch (const model::usage_error &error) {
    fail_program(program, "wrote a result that cannot be read", error.what());
  }
}

} // namespace nvbench::tool
