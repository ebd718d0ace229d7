// Gets out of a crashed, hung or interrupted process. Nothing in it can be trusted any more, so
// the only thing done there is to start the program again and say why. The new image goes on from
// the journal, or just writes its reports.
#pragma once

#include <nvbench/model/state_record.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace nvbench::run::recovery {

enum class cause : std::uint8_t {
  crash,
  exit,
  quick_exit,
  hang,
  ruined_context,
  interrupt,
  cannot_continue
};

/// What a process image tells the next.
struct handoff {
  int journal = -1;
  cause why = cause::crash;
  /// The signal, the exit status, or the milliseconds of a hang.
  std::int64_t detail = 0;
  /// Whether to run the remaining states, or only to write the reports.
  bool restarts = false;
  /// The state that was running, and its position in the plan.
  std::optional<model::planned_state> state;
  std::uint64_t position = 0;

  /// As "crashed with SIGSEGV (Segmentation fault)".
  [[nodiscard]] std::string what_happened() const;
};

/// What the image before this one said, if there was one.
std::optional<handoff> received_handoff();

/// False under a `model::host`, whose process is not ours: `arm` does nothing there, and `leave`
/// must not be called.
bool is_available();

/// Catches crashes, interrupts and `exit` until `disarm`. It may be called again to change its
/// arguments. Closed pipes and oversized files become write errors meanwhile.
void arm(int journal, bool allows_restart);

/// Returns the interrupt that `defer_interrupts` held back, or 0.
int disarm();

/// Lets the reports be finished. Only a second interrupt ends the process now.
void defer_interrupts();

/// Faults between these two fail that state. Each restart so moves the run on, and none can loop.
void begin_state(const model::planned_state &state, std::uint64_t position);
void end_state();
bool is_in_state();

/// Replaces the process image. If that is impossible it ends the process with status 2.
[[noreturn]] void leave(cause why, std::int64_t detail = 0);

} // namespace nvbench::run::recovery
