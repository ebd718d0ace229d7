// What happens before `main`. After a fault or an interrupt this is a fresh image of the same
// process, which records what happened and either lets `main` go on or writes the reports and ends.
#include <nvbench/app/startup.hpp>

#include <nvbench/app/conclude.hpp>
#include <nvbench/app/exit_status.hpp>
#include <nvbench/app/lost_states.hpp>
#include <nvbench/main.cuh>
#include <nvbench/model/host.hpp>
#include <nvbench/run/process_image.hpp>
#include <nvbench/run/recovery.hpp>

#include <unistd.h>

namespace nvbench::app {
namespace {

namespace recovery = run::recovery;

// A plain pointer, since this file's own static objects are constructed only after `start_up`.
run::journal *inherited_journal = nullptr;

void record_fault(const recovery::handoff &handoff, run::journal &finished, reporter &outputs) {
  // The state may have ended just as the watchdog or another thread gave up on it.
  if (handoff.state && handoff.position == finished.get_counts().total()) {
    fail_lost_state(finished, outputs, *handoff.state,
                    fmt::format("The benchmark {}.", handoff.what_happened()));
  }
}

int write_what_is_finished(const recovery::handoff &handoff, run::journal &finished,
                           reporter &outputs) {
  const bool is_state_fault = handoff.state || handoff.why == recovery::cause::ruined_context;
  const auto why = fmt::format("The program {}{}.", handoff.what_happened(),
                               is_state_fault ? " and was not restarted" : "");
  outputs.postpone_epilogue();
  const int status = conclude(finished, results_of(finished, why), outputs);
  if (handoff.why == recovery::cause::interrupt ||
      (handoff.why == recovery::cause::crash && !is_state_fault)) {
    return exit_status::signalled(static_cast<int>(handoff.detail));
  }
  const bool chose_status =
      handoff.why == recovery::cause::exit && !is_state_fault && handoff.detail != 0;
  return chose_status ? static_cast<int>(handoff.detail) : status;
}

void recover(const recovery::handoff &handoff) {
  auto finished =
      std::make_unique<run::journal>(run::journal_file{run::descriptor{handoff.journal}});
  if (!finished->load()) {
    throw std::runtime_error{
        fmt::format("The program {}, and its journal could not be read.", handoff.what_happened())};
  }
  reporter outputs{finished->get_request(), finished->get_run()};
  // Signals are still blocked here, so an interrupt cannot lose the record of the fault.
  record_fault(handoff, *finished, outputs);

  const bool restarts = handoff.restarts && finished->get_file().trouble().empty();
  if (!restarts) {
    recovery::defer_interrupts();
  }
  // Until the sweep is under way again, a fault must not restart the program: that could loop.
  recovery::arm(handoff.journal, false);
  if (!restarts) {
    _exit(write_what_is_finished(handoff, *finished, outputs));
  }
  inherited_journal = finished.release();
}

// The priority puts this before the program's own static objects, also in a static build.
__attribute__((constructor(101))) void start_up() {
  if (model::embedding_host() != nullptr) {
    return;
  }
  try {
    run::occupy_closed_streams();
    run::process_image::get();
    run::note_loaded_code();
    guard_exit_status();
    if (const auto handoff = recovery::received_handoff()) {
      recover(*handoff);
    }
  } catch (...) {
    detail::main_report_exception();
    _exit(exit_status::state_failed);
  }
}

} // namespace

std::unique_ptr<run::journal> take_inherited_journal() {
  return std::unique_ptr<run::journal>{std::exchange(inherited_journal, nullptr)};
}

} // namespace nvbench::app
