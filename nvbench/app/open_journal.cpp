#include <nvbench/app/open_journal.hpp>

#include <nvbench/app/conclude.hpp>
#include <nvbench/model/usage_error.hpp>

#include <fmt/format.h>

#include <filesystem>

namespace nvbench::app {

std::string_view difference(const run::identity &stored, const run::identity &ours) {
  if (stored.build != ours.build) {
    return "comes from another build of the program";
  }
  if (stored.arguments != ours.arguments) {
    return "was started with other arguments";
  }
  return stored.plan != ours.plan ? "has other benchmarks, axes or GPUs" : "";
}

std::unique_ptr<run::journal> open_journal(model::run_record run, model::report_request request,
                                           bool resumes) {
  const auto path = request.journal;
  const auto ours = run::identify(run);
  auto opened = std::make_unique<run::journal>(run::journal_file{path});
  const auto stored = opened->stored_identity();

  if (stored && resumes) {
    if (const auto differs = difference(*stored, ours); !differs.empty()) {
      throw model::usage_error{fmt::format(
          "The journal '{}' {}; repeat that command exactly, or leave out --resume to start anew.",
          path, differs)};
    }
    if (opened->load()) {
      run::tell_user(fmt::format("Resuming after {} of {} states.", opened->get_counts().total(),
                                 run.planned_states));
      opened->append(std::move(run.contexts.front()));
      opened->redirect(std::move(request));
      return opened;
    }
  } else if (stored) {
    // Hours of results should not go for a forgotten --resume.
    std::filesystem::rename(path, set_aside_path(path));
    run::tell_user(fmt::format("Starting anew. An unfinished run's journal is now '{}'; to go on "
                               "with it instead, stop, rename it back and pass --resume.",
                               set_aside_path(path)));
    opened = std::make_unique<run::journal>(run::journal_file{path});
  }
  opened->begin(ours, std::move(run), std::move(request));
  return opened;
}

} // namespace nvbench::app
