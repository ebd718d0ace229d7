#include <nvbench/gpu/gate_watchdog.hpp>

#include <nvbench/nvtx.cuh>

#include <thread>
#include <utility>

namespace nvbench::gpu {

gate_watchdog &gate_watchdog::get() {
  static auto *const watchdog = [] {
    auto *made = new gate_watchdog;
    std::thread{[made] { made->run(); }}.detach();
    return made;
  }();
  return *watchdog;
}

void gate_watchdog::watch(std::uint64_t *opened, std::uint64_t ticket, clock::duration patience) {
  const std::lock_guard lock{m_mutex};
  m_opened = opened;
  m_ticket = ticket;
  m_deadline = clock::now() + patience;
  // A thread that wakes in time by itself is left alone, so most gates cost no system call.
  if (m_deadline < m_sleeps_until) {
    m_wake.notify_one();
  }
}

bool gate_watchdog::open() {
  const std::lock_guard lock{m_mutex};
  store_ticket();
  m_opened = nullptr;
  return std::exchange(m_has_forced, false);
}

void gate_watchdog::store_ticket() { __atomic_store_n(m_opened, m_ticket, __ATOMIC_SEQ_CST); }

void gate_watchdog::run() {
  nvtx::name_this_thread("NVBench gate watchdog");
  std::unique_lock lock{m_mutex};
  for (;;) {
    const auto now = clock::now();
    if (m_opened != nullptr && now >= m_deadline) {
      store_ticket();
      m_has_forced = true;
      // A profiler that replays the gate restores its memory first, so one store is not enough.
      m_deadline = now + std::chrono::milliseconds{1};
    }
    if (now < m_deadline) {
      m_sleeps_until = m_deadline;
      m_wake.wait_until(lock, m_sleeps_until);
    } else {
      m_sleeps_until = clock::time_point::max();
      m_wake.wait(lock);
    }
  }
}

} // namespace nvbench::gpu
