#include <nvbench/run/hang_watchdog.hpp>

#include <nvbench/gpu/own_range.hpp>
#include <nvbench/measure/progress.hpp>
#include <nvbench/nvtx.cuh>
#include <nvbench/run/recovery.hpp>
#include <nvbench/run/system.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>

namespace nvbench::run {
namespace {

bool is_under_profiler() {
  const auto names = {"CUDA_INJECTION64_PATH", "NV_COMPUTE_PROFILER_PERFWORKS_DIR",
                      "NSYS_PROFILING_SESSION_ID"};
  return std::any_of(names.begin(), names.end(),
                     [](const char *name) { return std::getenv(name) != nullptr; });
}

bool is_under_debugger() {
  const auto tracer = system_field("/proc/self/status", "TracerPid");
  return !tracer.empty() && tracer != "0";
}

} // namespace

hang_watchdog::hang_watchdog(double timeout, bool spares_tools) {
  if (timeout > 0 && recovery::is_available() && !(spares_tools && is_under_profiler())) {
    gpu::own_range::start_nvtx();
    m_thread = std::thread{[this, timeout, spares_tools] { watch(timeout, spares_tools); }};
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

void hang_watchdog::watch(double timeout, bool spares_tools) {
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
      if (!(spares_tools && is_under_debugger())) {
        recovery::leave(recovery::cause::hang, std::llround(timeout * 1000));
      }
      still_for = 0;
    }
  }
}

} // namespace nvbench::run
