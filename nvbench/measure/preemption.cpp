#include <nvbench/measure/preemption.hpp>

#include <fmt/format.h>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <utility>

namespace nvbench::measure {
namespace {

/// Another process takes a core for a time slice, which is far longer. Shorter regions are not
/// looked into, so they pay for no system call.
constexpr double least_loss_seconds = 100e-6;

double cpu_seconds(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// The second field of `schedstat`; 0 on a kernel that has none.
double seconds_in_run_queue() {
  struct own_file {
    int descriptor = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
    ~own_file() { close(descriptor); }
  };
  thread_local const own_file statistics;
  std::array<char, 64> text{};
  char *second = text.data();
  if (pread(statistics.descriptor, text.data(), text.size() - 1, 0) > 0) {
    std::strtoull(text.data(), &second, 10);
  }
  return 1e-9 * static_cast<double>(std::strtoull(second, nullptr, 10));
}

} // namespace

preemption_filter::totals preemption_filter::read_totals() {
  const double others =
      cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
  // Last, since the return from a system call is where a thread is likeliest to lose its core.
  return {seconds_in_run_queue(), others};
}

thread_local preemption_filter::totals preemption_filter::m_mark;

preemption_filter::preemption_filter(bool is_on) : m_is_on{is_on} {
  if (is_on) {
    m_mark = read_totals();
  }
}

void preemption_filter::begin_region() const {
  if (m_was_long) {
    m_mark = read_totals();
  }
}

void preemption_filter::end_region(double host_seconds) {
  m_was_long = m_is_on && host_seconds >= least_loss_seconds;
  if (m_was_long) {
    const auto before = std::exchange(m_mark, read_totals());
    m_waited += std::min(m_mark.waited - before.waited, host_seconds);
    m_waited_on_others += std::max(m_mark.other_threads - before.other_threads, 0.0);
  }
}

bool preemption_filter::keeps(double seconds) {
  const double waited = std::exchange(m_waited, 0);
  const double lost = waited - std::exchange(m_waited_on_others, 0);
  // Long calls are the likeliest to be preempted. Leaving out one that would have been long anyway
  // would hide the launcher's own spikes.
  if (lost >= least_loss_seconds && seconds - m_shortest >= lost / 2 &&
      seconds - lost <= 2 * m_kept_seconds / static_cast<double>(m_kept) + least_loss_seconds) {
    return false;
  }
  m_shortest = std::min(m_shortest, seconds);
  ++m_kept;
  m_kept_seconds += seconds;
  m_kept_waited += waited >= least_loss_seconds ? std::min(waited, seconds) : 0;
  return true;
}

void preemption_filter::warn_of_lost_time(detail::state_data &data) const {
  constexpr double most_share = 0.05;
  if (m_kept_waited > most_share * m_kept_seconds) {
    data.warn(
        model::warning_of::busy_host,
        fmt::format("The host is too busy to time this: {:.0f}% of the time was spent waiting "
                    "for a core, and may be in the mean. Stop other programs, or start no "
                    "more threads than there are cores.",
                    100 * m_kept_waited / m_kept_seconds));
  }
}

} // namespace nvbench::measure
