#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

namespace nvbench::run {

/// Fails a state that makes no progress for `timeout` seconds, through `recovery::leave`.
class hang_watchdog {
public:
  /// A `timeout` of 0 or less is off. With `spares_tools`, so is a process under a debugger or a
  /// profiler, which hold it still on purpose.
  hang_watchdog(double timeout, bool spares_tools);
  hang_watchdog(const hang_watchdog &) = delete;
  hang_watchdog &operator=(const hang_watchdog &) = delete;
  ~hang_watchdog();

private:
  void watch(double timeout, bool spares_tools);

  std::mutex m_mutex;
  std::condition_variable m_wake;
  bool m_is_done = false;
  std::thread m_thread;
};

} // namespace nvbench::run
