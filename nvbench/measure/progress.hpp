#pragma once

#include <atomic>
#include <cstdint>

namespace nvbench::measure {

/// Rises whenever a launch is known to have ended. A state that leaves it still for long has hung.
inline std::atomic<std::uint64_t> progress_count{0};

/// For a watcher that has no thread from which to read that count.
inline void (*progress_listener)() = nullptr;

inline void note_progress() {
  progress_count.fetch_add(1, std::memory_order_relaxed);
  if (progress_listener != nullptr) {
    progress_listener();
  }
}

} // namespace nvbench::measure
