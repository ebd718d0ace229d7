#pragma once

#include <nvbench/run/hang_alarm.hpp>

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

namespace nvbench::run {

/// Fails a state that makes no progress for `timeout` seconds, through `recovery::leave`.
class hang_watchdog {
public:
  /// A `timeout` of 0 or less is off. With `spares_tools`, so is a process under a debugger or a
  /// profiler, which hold it still on purpose.
  ///
  /// A thread is the surer watcher of one that waits in the driver. But a second thread makes
  /// `malloc` take locks, which would slow CPU-only benchmarks by up to a quarter.
  hang_watchdog(double timeout, bool spares_tools, bool is_cpu_only);
  hang_watchdog(const hang_watchdog &) = delete;
  hang_watchdog &operator=(const hang_watchdog &) = delete;
  ~hang_watchdog();

private:
  void watch(double timeout);

  std::optional<hang_alarm> m_alarm;
  std::mutex m_mutex;
  std::condition_variable m_wake;
  bool m_is_done = false;
  std::thread m_thread;
};

} // namespace nvbench::run
