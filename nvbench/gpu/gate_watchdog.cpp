#include <nvbench/gpu/gate_watchdog.hpp>

#include <thread>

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
  m_patience = patience;
  m_deadline = clock::now() + patience;
  // A thread that wakes in time by itself is left alone, so most gates cost no system call.
  if (m_deadline < m_sleeps_until) {
    m_wake.notify_one();
  }
}

void gate_watchdog::note_progress() {
  const std::lock_guard lock{m_mutex};
  m_deadline = clock::now() + m_patience;
}

bool gate_watchdog::open() {
  const std::lock_guard lock{m_mutex};
  const bool was_forced = m_opened == nullptr;
  if (!was_forced) {
    store_ticket();
  }
  return was_forced;
}

void gate_watchdog::store_ticket() {
  __atomic_store_n(m_opened, m_ticket, __ATOMIC_SEQ_CST);
  m_opened = nullptr;
}

void gate_watchdog::run() {
  std::unique_lock lock{m_mutex};
  for (;;) {
    if (clock::now() < m_deadline) {
      m_sleeps_until = m_deadline;
      m_wake.wait_until(lock, m_sleeps_until);
    } else {
      if (m_opened != nullptr) {
        store_ticket();
      }
      m_sleeps_until = clock::time_point::max();
      m_wake.wait(lock);
    }
  }
}

} // namespace nvbench::gpu
