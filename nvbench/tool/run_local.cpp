#include <nvbench/tool/run_local.hpp>

#include <nvbench/cli/text.hpp>
#include <nvbench/model/suite_name.hpp>
#include <nvbench/report/escape.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <sys/mman.h>
#include <sys/wait.h>

#include <cstdlib>
#include <deque>
#include <numeric>

namespace nvbench::tool {
namespace {

/// Starting the driver of a large machine can take most of a minute.
constexpr double device_listing_seconds = 300;

/// Nothing if the program does not answer as a benchmark does.
std::optional<std::size_t> count_devices(const process_starter &starter,
                                         const std::string &program) {
  const run::descriptor answer{run::checked(memfd_create("devices", MFD_CLOEXEC))};
  const auto path = fmt::format("/proc/self/fd/{}", answer.get());
  const auto child = starter.spawn({program, "--jsonlist-devices"}, path, "/dev/null");
  const int status = wait_for(starter, child, device_listing_seconds);
  const auto listing = nlohmann::json::parse(file_text(path), nullptr, false);
  if (status != 0 || !listing.contains("devices")) {
    return std::nullopt;
  }
  return listing["devices"].size();
}

/// One device's queue of tasks. The first is running if there is a child.
class lane {
public:
  explicit lane(std::optional<int> device) : m_device{device} {}
  lane(const lane &) = delete;
  lane &operator=(const lane &) = delete;
  ~lane() {
    if (m_child != 0) {
      end_process_group(m_child);
    }
  }

  void add(suite_task &task) { m_queue.push_back(&task); }

  /// Returns whether a program is running.
  bool advance(const process_starter &starter) {
    if (int status = 0; m_child != 0 && waitpid(m_child, &status, WNOHANG) != 0) {
      m_child = 0;
      finish_first(status);
    }
    while (m_child == 0 && !m_queue.empty()) {
      start_first(starter);
    }
    return m_child != 0;
  }

  /// Passes the signal on, and starts nothing more.
  void interrupt(int signal) {
    m_queue.resize(m_child != 0 ? 1 : 0);
    if (m_child != 0) {
      kill(-m_child, signal);
    }
  }

private:
  void start_first(const process_starter &starter) {
    auto &task = *m_queue.front();
    try {
      // Another process may have finished it meanwhile.
      if (!task.finished_status()) {
        setenv(model::suite_program_variable, task.program().filename().c_str(), 1);
        m_child = starter.spawn(task.begin(m_device), task.log_file(), task.log_file());
        return tell(task, m_device ? fmt::format("started on device {}", *m_device) : "started");
      }
    } catch (const program_failure &failure) {
      run::tell_user(failure.what());
    }
    m_queue.pop_front();
  }

  void finish_first(int status) {
    auto &task = *m_queue.front();
    m_queue.pop_front();
    task.end(status);
    if (task.finished_status() == 0) {
      return tell(task, "finished");
    }
    const auto words = last_words(task.log_file());
    tell(task,
         fmt::format("{}{}{}", status == 0 ? "left no whole result" : describe_ending(status),
                     words.empty() ? "" : "; its log ends: ", cli::split(words, '\n').back()));
  }

  static void tell(const suite_task &task, std::string_view news) {
    run::tell_user(report::one_line(fmt::format("{} {}", task.name(), news)));
  }

  std::optional<int> m_device;
  std::deque<suite_task *> m_queue;
  pid_t m_child = 0;
};

} // namespace

std::vector<int> visible_devices(const process_starter &starter, const suite &whole) {
  for (const auto &program : whole.programs) {
    try {
      if (const auto count = count_devices(starter, program)) {
        std::vector<int> ids(*count);
        std::iota(ids.begin(), ids.end(), 0);
        return ids;
      }
    } catch (const program_failure &) {
      continue; // It is reported when its turn comes.
    } catch (const run_cut_short &cut) {
      if (cut.signal != 0) {
        throw;
      }
    }
  }
  return {};
}

int run_tasks(const process_starter &starter, std::vector<suite_task> &tasks,
              const std::vector<int> &devices) {
  std::deque<lane> lanes(devices.begin(), devices.end());
  if (lanes.empty()) {
    lanes.emplace_back(std::nullopt);
  }
  for (auto &task : tasks) {
    lanes[(task.shard() - 1) % lanes.size()].add(task);
  }
  for (int interrupt = 0;;) {
    bool is_running = false;
    for (auto &each : lanes) {
      is_running |= each.advance(starter);
    }
    if (!is_running) {
      return interrupt;
    }
    if (const int signal = starter.pause(); signal != 0) {
      // The first lets the programs write what they have finished.
      for (auto &each : lanes) {
        each.interrupt(interrupt == 0 ? signal : SIGKILL);
      }
      interrupt = signal;
    }
  }
}

} // namespace nvbench::tool
