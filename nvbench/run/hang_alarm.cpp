#include <nvbench/run/hang_alarm.hpp>

#include <nvbench/measure/progress.hpp>
#include <nvbench/run/recovery.hpp>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <ctime>
#include <system_error>

namespace nvbench::run {
namespace {
namespace ticking {

/// Programs rarely use it, and debuggers pass it on silently.
constexpr int signal_number = SIGVTALRM;
/// A suspension of any length counts as one of these.
constexpr int ticks_per_timeout = 4;

timer_t timer{};
itimerspec one_tick{};
void (*on_hang)() = nullptr;
std::atomic<int> still_ticks{0};

void restart() {
  still_ticks = 0;
  timer_settime(timer, 0, &one_tick, nullptr);
}

/// Quick states would otherwise spend a sixth of their time on that system call.
void on_progress() {
  static std::chrono::steady_clock::time_point restarted;
  if (const auto now = std::chrono::steady_clock::now();
      now - restarted >= std::chrono::milliseconds{1}) {
    restarted = now;
    restart();
  }
}

void on_tick(int) {
  const int users_errno = errno;
  if (!recovery::is_in_state()) {
    restart();
  } else if (++still_ticks < ticks_per_timeout) {
    timer_settime(timer, 0, &one_tick, nullptr);
  } else {
    on_hang();
    restart();
  }
  errno = users_errno;
}

} // namespace ticking
} // namespace

hang_alarm::hang_alarm(double timeout, void (*on_hang)()) {
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = ticking::signal_number;
  if (timer_create(CLOCK_MONOTONIC, &event, &ticking::timer) != 0) {
    throw std::system_error{errno, std::generic_category(), "No timer for --hang-timeout"};
  }
  const double seconds = std::clamp(timeout / ticking::ticks_per_timeout, 0.002, 1e9);
  auto &tick = ticking::one_tick.it_value;
  tick.tv_sec = static_cast<time_t>(seconds);
  tick.tv_nsec = static_cast<long>((seconds - static_cast<double>(tick.tv_sec)) * 1e9);
  ticking::on_hang = on_hang;

  struct sigaction action {};
  action.sa_handler = ticking::on_tick;
  action.sa_flags = SA_RESTART;
  sigaction(ticking::signal_number, &action, &m_previous);
  // A hang ends in a restart from within the handler, whose block outlives the image.
  sigset_t ours;
  sigemptyset(&ours);
  sigaddset(&ours, ticking::signal_number);
  pthread_sigmask(SIG_UNBLOCK, &ours, nullptr);
  measure::progress_listener = ticking::on_progress;
  ticking::restart();
}

hang_alarm::~hang_alarm() {
  measure::progress_listener = nullptr;
  timer_delete(ticking::timer);
  sigaction(ticking::signal_number, &m_previous, nullptr);
}

} // namespace nvbench::run
