#include <nvbench/run/hang_watchdog.hpp>

#include <nvbench/gpu/own_range.hpp>
#include <nvbench/measure/progress.hpp>
#include <nvbench/nvtx.cuh>
#include <nvbench/run/recovery.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <cstring>

namespace nvbench::run {
namespace {

bool is_under_profiler() {
  const auto names = {"CUDA_INJECTION64_PATH", "NV_COMPUTE_PROFILER_PERFWORKS_DIR",
                      "NSYS_PROFILING_SESSION_ID"};
  return std::any_of(names.begin(), names.end(),
                     [](const char *name) { return std::getenv(name) != nullptr; });
}

/// It allocates nothing, so a signal handler may call it.
bool is_under_debugger() {
  std::array<char, 1024> status{};
  const int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
  const bool is_read = read(file, status.data(), status.size() - 1) > 0;
  close(file);
  return is_read && std::strstr(status.data(), "TracerPid:\t0") == nullptr;
}

std::int64_t hang_milliseconds = 0;
bool spares_debuggers = false;

void give_up_on_state() {
  if (!(spares_debuggers && is_under_debugger())) {
    recovery::leave(recovery::cause::hang, hang_milliseconds);
  }
}

} // namespace

hang_watchdog::hang_watchdog(double timeout, bool spares_tools, bool is_cpu_only) {
  if (timeout <= 0 || !recovery::is_available() || (spares_tools && is_under_profiler())) {
    return;
  }
  hang_milliseconds = std::llround(timeout * 1000);
  spares_debuggers = spares_tools;
  if (is_cpu_only) {
    m_alarm.emplace(timeout, give_up_on_state);
  } else {
    gpu::own_range::start_nvtx();
    m_thread = std::thread{[this, timeout] { watch(timeout); }};
  }
}

hang_watchdog::~hang_watchdog() {
  if (m_thread.joinable()) {
    {
      const std::lock_guard lock{m_mutex};
      m_is_done = true;
    }
    m_wake.notify_one();
    m_thread.join();
  }
}

void hang_watchdog::watch(double timeout) {
  nvtx::name_this_thread("NVBench hang watchdog");
  // Counting ticks, rather than reading a clock, leaves out the time that a job is suspended.
  const std::chrono::duration<double> tick{std::clamp(timeout / 10, 0.001, 1.0)};
  std::unique_lock lock{m_mutex};
  std::uint64_t last_count = 0;
  double still_for = 0;
  while (!m_wake.wait_for(lock, tick, [this] { return m_is_done; })) {
    const auto count = measure::progress_count.load(std::memory_order_relaxed);
    still_for = count == last_count && recovery::is_in_state() ? still_for + tick.count() : 0;
    last_count = count;
    if (still_for >= timeout) {
      give_up_on_state();
      still_for = 0;
    }
  }
}

} // namespace nvbench::run
