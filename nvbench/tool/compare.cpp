#include <nvbench/tool/compare.hpp>

#include <nvbench/app/exit_status.hpp>
#include <nvbench/cli/numbers.hpp>
#include <nvbench/cli/refusal.hpp>
#include <nvbench/cli/text.hpp>
#include <nvbench/cli/units.hpp>
#include <nvbench/compare/compare_runs.hpp>
#include <nvbench/model/choices.hpp>
#include <nvbench/run/system.hpp>
#include <nvbench/tool/compare_filter.hpp>
#include <nvbench/tool/compare_inputs.hpp>
#include <nvbench/tool/compare_report.hpp>

#include <algorithm>
#include <array>
#include <filesystem>
#include <iterator>
#include <map>
#include <optional>

namespace nvbench::tool {
namespace {

enum class dialect : std::uint8_t { own, script, robust_script };

struct side_request {
  /// As given, and then with each folder replaced by its files.
  std::vector<std::string> paths;
  std::vector<std::string> files;
  /// The files from folders that are no results, each with the sentence that says so.
  std::map<std::string, std::string> strays;
  /// Empty for all.
  std::vector<int> devices;
};

auto adds_path(side_request &side) {
  return [&side](cli::options &, const std::string &text) { side.paths.push_back(text); };
}

auto sets_devices(side_request &side) {
  return [&side](cli::options &, const std::string &text) {
    side.devices = cli::read_device_ids(text);
  };
}

cli::flag_group side_flags(side_request &reference, side_request &candidate) {
  return {"The two sides",
          {{{"--ref"},
            "PATH",
            "A file or folder of the reference, in place of REF. It may repeat.",
            adds_path(reference)},
           {{"--new"}, "PATH", "The same for NEW.", adds_path(candidate)},
           {{"--reference-devices"},
            "IDS",
            "Take these devices of the reference, and pair them in this order.",
            sets_devices(reference)},
           {{"--compare-devices"}, "IDS", "The same for NEW.", sets_devices(candidate)},
           {{"--ignore-devices"},
            "",
            "Changes nothing: other devices are always compared, and shown.",
            [](cli::options &, const std::string &) {}}}};
}

cli::flag run_spread_flag(compare::standard &rules) {
  return {{"--run-spread"},
          "PERCENT",
          "Assume this standard deviation between runs of unchanged code. A summary with no "
          "samples needs it, or two runs a side.",
          [&rules](cli::options &, const std::string &text) {
            rules.run_spread = std::get<double>(cli::read_value(text, model::unit::percent, 0.0));
          }};
}

cli::flag hiding_flag(report::comparison_style &style, bool takes_percent) {
  return {{"--threshold-diff"},
          takes_percent ? "PERCENT" : "FRACTION",
          "Hide the rows whose change is smaller. They still count.",
          [&style, takes_percent](cli::options &, const std::string &text) {
            style.least_shown_change =
                takes_percent ? cli::read_percentage(text) : cli::read_float(text);
            if (style.least_shown_change < 0) {
              cli::refuse("it is negative; give 0 or more");
            }
          }};
}

/// The Python package's script takes these flags out before it starts this program.
cli::flag_group plot_flags() {
  const auto refusal = [](cli::options &, const std::string &) {
    cli::refuse("only the Python package's script of this name plots; install nvbench[tools], or "
                "write a page of charts with --html FILE");
  };
  return {"Plots (only in the Python package, with its tools extra)",
          {{{"--plot"}, "", "Show each state's change, interval and verdict.", refusal},
           {{"--plot-output"}, "FILE", "Save that plot instead.", refusal},
           {{"--plot-along"}, "AXIS", "Show both sides along this axis.", refusal},
           {{"--plot-along-output"},
            "FILE",
            "Save those plots instead. FILE may hold {benchmark}, {device}, {axis} and {pair}.",
            refusal},
           {{"--dark"}, "", "Draw on black.", refusal}}};
}

cli::flag_group unavailable_flags() {
  const auto refused = [](std::vector<std::string> names, const char *value_name,
                          const std::string &remedy) {
    return cli::flag{std::move(names), value_name, "Instead, " + remedy + ".",
                     [remedy](cli::options &, const std::string &) {
                       cli::refuse("this program does not have it; {}", remedy);
                     }};
  };
  const std::string for_rules = "set --threshold and --run-spread";
  return {"Flags of NVBench's scripts that are refused",
          {refused({"--preset"}, "NAME", for_rules), refused({"--config"}, "FILE", for_rules),
           refused({"--dump-config"}, "", for_rules),
           refused({"--bulk-debug-python"}, "FILE", "read the samples that the results name")}};
}

void take_operands(const invocation &call, const std::vector<std::string> &operands,
                   side_request &reference, side_request &candidate) {
  auto next = operands.begin();
  for (auto *side : {&reference, &candidate}) {
    if (side->paths.empty() && next == operands.end()) {
      cli::refuse("{} needs a reference and a new result; name two files or folders", call.name);
    }
    if (side->paths.empty()) {
      side->paths = {*next++};
    }
    side->files = result_files(side->paths);
  }
  if (next != operands.end()) {
    cli::refuse("{} belongs to neither side; give several runs as a folder, or each with --ref or "
                "--new",
                cli::shown(*next));
  }
}

std::optional<report::stored_results> read_unless_stray(side_request &side,
                                                        const std::string &file) {
  try {
    return read_input(file);
  } catch (const report::not_a_result &refusal) {
    if (cli::is_among(file, side.paths)) {
      throw;
    }
    side.strays[file] = refusal.what();
    return std::nullopt;
  }
}

/// A stray that has the name of a result on the other side stands where a result was lost.
void pass_over_strays(const side_request &side, const std::vector<compare::run_readings> &other) {
  using std::filesystem::path;
  for (const auto &[file, refusal] : side.strays) {
    for (const auto &run : other) {
      if (path{run.source}.filename() == path{file}.filename()) {
        throw model::usage_error{refusal};
      }
    }
    run::tell_user(refusal + " It is left out.");
  }
}

/// One file at a time, so that only one file's samples are ever in memory.
std::vector<compare::run_readings> read_side(side_request &side, const compare::metric &metric,
                                             stored_state_filter &filter) {
  std::vector<compare::run_readings> runs;
  for (const auto &file : side.files) {
    const auto stored = read_unless_stray(side, file);
    if (!stored) {
      continue;
    }
    const auto is_selected = filter.for_run(stored->run);
    auto &run = runs.emplace_back(
        compare::read_run(file, stored->view(), metric, [&](const model::planned_state &place) {
          return (!place.device || side.devices.empty() ||
                  cli::is_among(*place.device, side.devices)) &&
                 is_selected(place);
        }));
    for (const int id : side.devices) {
      if (!cli::is_among(id, run.devices)) {
        cli::refuse("{} has no selected state on device {}; choose another device",
                    cli::shown(file), id);
      }
    }
    if (!side.devices.empty()) {
      run.devices = side.devices;
      run.has_chosen_devices = true;
    }
  }
  return runs;
}

/// Refuses a name that no state of either side has, which is most likely misspelt.
void check_metric_is_known(const compare::metric &metric,
                           const std::vector<compare::run_readings> &before,
                           const std::vector<compare::run_readings> &after) {
  std::vector<std::string> known;
  for (const auto *side : {&before, &after}) {
    for (const auto &run : *side) {
      if (std::any_of(run.states.begin(), run.states.end(),
                      [](const auto &state) { return state.taken.has_value(); })) {
        return;
      }
      for (const auto &[benchmark, names] : run.other_metrics) {
        std::copy_if(names.begin(), names.end(), std::back_inserter(known),
                     [&](const auto &name) { return !cli::is_among(name, known); });
      }
    }
  }
  if (!known.empty() && !cli::is_among(metric.name, known)) {
    cli::refuse("No state has a value for the metric {}; {}", cli::shown(metric.name),
                model::suggest(metric.name, known));
  }
}

int compare_in(dialect spoken, const invocation &call) {
  const bool is_robust = spoken == dialect::robust_script;
  comparison_report outputs;
  outputs.fails_if_slow = !is_robust;
  outputs.style.detail = spoken == dialect::own ? report::comparison_detail::explain
                         : is_robust            ? report::comparison_detail::intervals
                                                : report::comparison_detail::simple;
  stored_state_filter filter{spoken != dialect::script};
  side_request reference;
  side_request candidate;

  auto judging = outputs.judging_flags();
  judging.flags.push_back(run_spread_flag(outputs.rules));
  auto writing = outputs.output_flags();
  writing.flags.push_back(hiding_flag(outputs.style, is_robust));
  syntax accepted{
      "REF NEW [OPTIONS]",
      fmt::format("Says whether each state of NEW is FAST, SLOW, the SAME as in REF, or AMBG "
                  "(ambiguous).\nEach side is a JSON result, ours or NVBench's, or a folder of "
                  "them.\nThe exit status is 2 if a state failed or NEW is partial, and otherwise "
                  "{} if one is SLOW.\n",
                  is_robust ? "0 even" : "3"),
      {side_flags(reference, candidate), filter.flags(), judging, writing}};
  if (spoken != dialect::own) {
    accepted.groups.push_back(plot_flags());
    accepted.groups.push_back(unavailable_flags());
  }
  const auto given = read_arguments(call, accepted);
  if (!given) {
    return app::exit_status::success;
  }
  take_operands(call, given->operands, reference, candidate);
  auto inputs = reference.files;
  inputs.insert(inputs.end(), candidate.files.begin(), candidate.files.end());
  outputs.check_outputs(given->options, inputs);

  auto before = read_side(reference, outputs.metric, filter);
  auto after = read_side(candidate, outputs.metric, filter);
  pass_over_strays(reference, after);
  pass_over_strays(candidate, before);
  filter.check_all_matched();
  check_metric_is_known(outputs.metric, before, after);
  group_runs(before, after, spoken != dialect::own);
  const auto compared =
      compare::compare_runs(before, after, outputs.rules, compare::design::stored);
  outputs.check_overlap(compared.result);
  return outputs.write(compared.result);
}

} // namespace

int compare_results(const invocation &call) { return compare_in(dialect::own, call); }

int compare_as_script(const invocation &call) { return compare_in(dialect::script, call); }

int compare_as_robust_script(const invocation &call) {
  return compare_in(dialect::robust_script, call);
}

} // namespace nvbench::tool
