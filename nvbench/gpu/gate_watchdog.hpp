#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace nvbench::gpu {

/// Opens a gate whose host thread has stopped making progress. It makes no CUDA call, because the
/// stalled thread may hold the driver's lock.
class gate_watchdog {
public:
  using clock = std::chrono::steady_clock;

  /// The process's watchdog, whose thread starts on the first call and is never joined.
  static gate_watchdog &get();

  /// Stores `ticket` in `*opened` once `patience` has passed.
  void watch(std::uint64_t *opened, std::uint64_t ticket, clock::duration patience);
  /// Stores the ticket now. Returns whether the watchdog had already done so.
  bool open();

private:
  gate_watchdog() = default;
  [[noreturn]] void run();
  void store_ticket();

  std::mutex m_mutex;
  std::condition_variable m_wake;
  /// Null while no gate is closed.
  std::uint64_t *m_opened = nullptr;
  std::uint64_t m_ticket = 0;
  bool m_has_forced = false;
  clock::time_point m_deadline;
  clock::time_point m_sleeps_until = clock::time_point::max();
};

} // namespace nvbench::gpu
