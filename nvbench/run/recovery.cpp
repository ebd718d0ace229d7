#include <nvbench/run/recovery.hpp>

#include <nvbench/model/host.hpp>
#include <nvbench/run/process_image.hpp>

#include <fmt/format.h>

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>

// A sanitizer reports a fault and then ends the process itself, but it calls this first.
extern "C" __attribute__((weak)) void
__sanitizer_set_death_callback(void (*)()); // NOLINT(bugprone-reserved-identifier)

namespace nvbench::run::recovery {
namespace {

enum class role : std::uint8_t { crash, interrupt, write_error };

struct watched_signal {
  int number;
  const char *name;
  role plays;
  bool is_ours = false;
  struct sigaction previous {};
};

std::array<watched_signal, 12> watched_signals{{{SIGSEGV, "SIGSEGV", role::crash},
                                                {SIGBUS, "SIGBUS", role::crash},
                                                {SIGFPE, "SIGFPE", role::crash},
                                                {SIGILL, "SIGILL", role::crash},
                                                {SIGABRT, "SIGABRT", role::crash},
                                                {SIGTRAP, "SIGTRAP", role::crash},
                                                {SIGSYS, "SIGSYS", role::crash},
                                                {SIGINT, "SIGINT", role::interrupt},
                                                {SIGTERM, "SIGTERM", role::interrupt},
                                                {SIGHUP, "SIGHUP", role::interrupt},
                                                {SIGPIPE, "SIGPIPE", role::write_error},
                                                {SIGXFSZ, "SIGXFSZ", role::write_error}}};

/// The process that is armed, or 0. A benchmark's forked children inherit the handlers.
std::atomic<pid_t> armed_process{0};
std::atomic<int> journal_descriptor{-1};
std::atomic<bool> may_restart{false};
std::atomic<bool> is_leaving{false};
std::atomic<bool> defers_interrupts{false};
std::atomic<int> deferred_interrupt{0};
/// What a sanitizer is dying of: the last signal that it was handed, or else its own finding.
std::atomic<int> signal_passed_on{SIGABRT};

std::atomic<bool> in_state{false};
std::atomic<std::uint32_t> state_benchmark{0};
std::atomic<int> state_device{-1};
std::atomic<std::uint64_t> state_configuration{0};
std::atomic<std::uint64_t> state_position{0};

bool is_armed() { return armed_process == getpid(); }

const watched_signal &watched(std::int64_t number) {
  for (const auto &each : watched_signals) {
    if (each.number == number) {
      return each;
    }
  }
  return watched_signals.front();
}

void change_mask(int how) {
  sigset_t set;
  sigemptyset(&set);
  for (const auto &each : watched_signals) {
    sigaddset(&set, each.number);
  }
  pthread_sigmask(how, &set, nullptr);
}

void die_of(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

bool is_function(const struct sigaction &action) {
  return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
}

void on_crash(int number, siginfo_t *info, void *context) {
  // An earlier handler may print a backtrace and give up, or may repair the fault, as a virtual
  // machine's does. It has given up if it put the default action back.
  if (const auto &previous = watched(number).previous; is_function(previous)) {
    signal_passed_on = number;
    if ((previous.sa_flags & SA_SIGINFO) != 0) {
      previous.sa_sigaction(number, info, context);
    } else {
      previous.sa_handler(number);
    }
    struct sigaction now {};
    sigaction(number, nullptr, &now);
    const bool acts_once = (static_cast<unsigned>(previous.sa_flags) & SA_RESETHAND) != 0;
    if (now.sa_sigaction == on_crash && number != SIGABRT && !acts_once) {
      return;
    }
    // Ignoring a signal discards the copy that such a handler raises again.
    std::signal(number, SIG_IGN);
    std::signal(number, SIG_DFL);
  }
  if (is_armed() && !defers_interrupts) {
    leave(cause::crash, number);
  }
  die_of(number);
}

void on_interrupt(int number, siginfo_t *, void *) {
  if (is_armed() && !defers_interrupts) {
    leave(cause::interrupt, number);
  }
  if (!is_armed() || deferred_interrupt.exchange(number) != 0) {
    die_of(number);
  }
}

// A handler, unlike SIG_IGN, is not passed on to programs that a benchmark starts.
void on_write_error(int, siginfo_t *, void *) {}

void on_process_exit(int status, void *) {
  if (is_armed() && !defers_interrupts) {
    std::fflush(nullptr);
    leave(cause::exit, status);
  }
}

void on_quick_exit() {
  if (is_armed() && in_state) {
    leave(cause::quick_exit);
  }
}

void on_sanitizer_death() {
  if (is_armed() && in_state) {
    leave(cause::crash, signal_passed_on);
  }
}

void prepare_for_faults() {
  // A stack overflow leaves no room for a handler on the stack itself.
  static std::array<char, std::size_t{256} * 1024> spare_stack;
  if (stack_t current{};
      sigaltstack(nullptr, &current) == 0 && (current.ss_flags & SS_DISABLE) != 0) {
    const stack_t spare{spare_stack.data(), 0, spare_stack.size()};
    sigaltstack(&spare, nullptr);
  }
  if (__sanitizer_set_death_callback != nullptr) {
    __sanitizer_set_death_callback(on_sanitizer_death);
  }
}

void install(watched_signal &signal) {
  sigaction(signal.number, nullptr, &signal.previous);
  // An interrupt that the program handles or ignores, as under nohup, is its own business.
  signal.is_ours = signal.plays == role::crash || signal.previous.sa_handler == SIG_DFL;
  if (signal.is_ours) {
    struct sigaction action {};
    action.sa_sigaction = signal.plays == role::crash       ? on_crash
                          : signal.plays == role::interrupt ? on_interrupt
                                                            : on_write_error;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    sigaction(signal.number, &action, nullptr);
  }
}

void restore(watched_signal &signal) {
  struct sigaction now {};
  sigaction(signal.number, nullptr, &now);
  // The program may have installed a handler of its own since.
  if (signal.is_ours && (now.sa_sigaction == on_crash || now.sa_sigaction == on_interrupt ||
                         now.sa_sigaction == on_write_error)) {
    sigaction(signal.number, &signal.previous, nullptr);
  }
  signal.is_ours = false;
}

} // namespace

std::string handoff::what_happened() const {
  switch (why) {
  case cause::crash:
    return fmt::format("crashed with {} ({})", watched(detail).name,
                       strsignal(static_cast<int>(detail)));
  case cause::exit: return fmt::format("called exit({})", detail);
  case cause::quick_exit: return "called quick_exit";
  case cause::hang:
    return fmt::format("hung: it made no progress for {} s, the limit of --hang-timeout",
                       static_cast<double>(detail) / 1000);
  case cause::ruined_context: return "lost its CUDA context to an error";
  case cause::interrupt: return fmt::format("was interrupted by {}", watched(detail).name);
  case cause::cannot_continue: break;
  }
  return "asked for another sweep when it was restarted";
}

std::optional<handoff> received_handoff() {
  const auto &message = process_image::get().message();
  if (message.empty()) {
    return std::nullopt;
  }
  handoff received;
  model::planned_state state;
  int why = 0;
  int device = 0;
  bool has_state = false;
  std::istringstream{message} >> received.journal >> why >> received.detail >> received.restarts >>
      has_state >> received.position >> state.benchmark >> device >> state.configuration;
  received.why = static_cast<cause>(why);
  if (has_state) {
    state.device = device >= 0 ? std::optional{device} : std::nullopt;
    received.state = state;
  }
  return received;
}

bool is_available() { return model::embedding_host() == nullptr; }

void arm(int journal, bool allows_restart) {
  if (!is_available()) {
    return;
  }
  journal_descriptor = journal;
  may_restart = allows_restart;
  // Each sweep registers anew, so that this runs before the exit handlers of what came since.
  on_exit(on_process_exit, nullptr);
  std::at_quick_exit(on_quick_exit);
  prepare_for_faults();
  change_mask(SIG_BLOCK);
  for (auto &each : watched_signals) {
    restore(each);
    install(each);
  }
  armed_process = getpid();
  // `leave` blocks these signals, and the block outlives the image.
  change_mask(SIG_UNBLOCK);
}

int disarm() {
  armed_process = 0;
  for (auto &each : watched_signals) {
    restore(each);
  }
  defers_interrupts = false;
  return deferred_interrupt.exchange(0);
}

void defer_interrupts() { defers_interrupts = true; }

void begin_state(const model::planned_state &state, std::uint64_t position) {
  state_benchmark = state.benchmark;
  state_device = state.device.value_or(-1);
  state_configuration = state.configuration;
  state_position = position;
  in_state = true;
}

void end_state() { in_state = false; }

bool is_in_state() { return in_state; }

void leave(cause why, std::int64_t detail) {
  change_mask(SIG_BLOCK);
  // Several threads may fault at once. The first one's exec ends the others.
  while (is_leaving.exchange(true)) {
    pause();
  }
  const bool blames_state = in_state && why != cause::interrupt;
  const bool restarts = may_restart && (blames_state || why == cause::ruined_context);
  std::array<char, 192> message{};
  fmt::format_to_n(message.data(), message.size() - 1, "{} {} {} {:d} {:d} {} {} {} {}",
                   journal_descriptor.load(), static_cast<int>(why), detail, restarts, blames_state,
                   state_position.load(), state_benchmark.load(), state_device.load(),
                   state_configuration.load());
  if (journal_descriptor >= 0) {
    process_image::get().replace(message.data(), journal_descriptor);
  }

  constexpr std::string_view apology =
      "The run stopped, and the program could not be started again to write its results.\n";
  [[maybe_unused]] const auto ignored = write(STDERR_FILENO, apology.data(), apology.size());
  _exit(why == cause::interrupt ? 128 + static_cast<int>(detail) : 2);
}

} // namespace nvbench::run::recovery
