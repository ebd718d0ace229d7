#include <nvbench/cli/suite_flags.hpp>

#include <nvbench/cli/refusal.hpp>
#include <nvbench/cli/units.hpp>
#include <nvbench/model/choices.hpp>

namespace nvbench::cli {
namespace {

void set_budget(options &parsed, const std::string &text) {
  parsed.budget = std::get<double>(read_value(text, model::unit::positive_seconds, 0.0));
}

void run_all_once(options &parsed, const std::string &) {
  for (const auto &row : model::setting_table()) {
    if (row.field == model::setting_row::field_pointer{&model::settings::run_once}) {
      parsed.leading.settings.push_back({&row, {}});
    }
  }
}

void ask_for_completion(options &parsed, const std::string &shell) {
  if (shell != "bash" && shell != "zsh") {
    refuse("there is no such choice; {}", model::suggest(shell, {"bash", "zsh"}));
  }
  asks(action::completion)(parsed, shell);
  parsed.shell = shell;
}

} // namespace

flag_group time_flags() {
  return {"The whole run's time",
          {{{"--budget"},
            "SECONDS",
            "Spread this much wall time over all states, and report the precision reached.",
            set_budget},
           {{"--smoke"},
            "",
            "Run each state of every benchmark once, to see that it works.",
            run_all_once}}};
}

flag_group terminal_flags() {
  return {"At the terminal",
          {{{"--no-progress"},
            "",
            "Draw no progress line.",
            [](options &parsed, const std::string &) { parsed.shows_progress = false; }},
           {{"--completion"},
            "bash|zsh",
            "Print a script that completes this program's arguments, instead of running.",
            ask_for_completion}}};
}

} // namespace nvbench::cli
