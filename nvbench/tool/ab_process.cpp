#include <nvbench/tool/ab_process.hpp>

#include <nvbench/app/exit_status.hpp>
#include <nvbench/cli/refusal.hpp>
#include <nvbench/report/json_reader.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

namespace nvbench::tool {

program_runner::program_runner(double budget_seconds) : m_budget_seconds{budget_seconds} {
  std::error_code error;
  auto pattern = (std::filesystem::temp_directory_path(error) / "nvbench-ab-XXXXXX").string();
  if (error || mkdtemp(pattern.data()) == nullptr) {
    cli::refuse("No temporary folder can be made ({}); set TMPDIR to a writable folder",
                error ? error.message() : std::strerror(errno));
  }
  m_folder = std::filesystem::absolute(pattern);
}

program_runner::~program_runner() {
  std::error_code ignored;
  std::filesystem::remove_all(m_folder, ignored);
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
  const int status = wait_for(m_starter, m_starter.spawn(std::move(command), "/dev/null", log),
                              m_budget_seconds - m_watch.seconds());

  const int code = WEXITSTATUS(status);
  const bool has_result = std::filesystem::exists(result);
  if (WIFSIGNALED(status) ||
      (code != 0 && !(code == app::exit_status::state_failed && has_result))) {
    fail_program(program, describe_ending(status), last_words(log));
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
