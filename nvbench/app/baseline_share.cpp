#include <nvbench/app/baseline_share.hpp>

#include <nvbench/benchmark_manager.cuh>
#include <nvbench/cli/axes/change.hpp>
#include <nvbench/cli/refusal.hpp>
#include <nvbench/cli/text.hpp>
#include <nvbench/compare/matching.hpp>
#include <nvbench/model/suite_name.hpp>
#include <nvbench/sweep/plan.hpp>

#include <algorithm>
#include <cstdlib>
#include <set>

namespace nvbench::app {
namespace {

using model::benchmark_record;

template <typename Test>
void drop_states(results::stored_results &stored, Test is_dropped) {
  for (auto &states : stored.states) {
    std::vector<model::state_record> kept;
    for (auto &state : states) {
      if (!is_dropped(state)) {
        kept.push_back(std::move(state));
      }
    }
    states = std::move(kept);
  }
}

std::set<std::string_view> axis_names_of(const benchmark_record &benchmark) {
  std::set<std::string_view> axes;
  for (const auto &each : benchmark.axes) {
    if (!each.is_repetition) {
      axes.insert(each.name);
    }
  }
  return axes;
}

/// Also gives this program's benchmarks their own names back. Returns whether `stored` is from the
/// suite that is running, in which a program may be new.
bool drop_other_programs(results::stored_results &stored, const model::run_record &run) {
  const char *name_in_suite = std::getenv(model::suite_program_variable);
  const char *names_in_suite = std::getenv(model::suite_programs_variable);
  const std::string own = name_in_suite != nullptr ? name_in_suite : model::program_of(run.args);
  const auto running = cli::split(names_in_suite != nullptr ? names_in_suite : own.c_str(), '/');

  std::set<std::string> registered;
  for (const auto &each : benchmark_manager::get().get_benchmarks()) {
    registered.insert(each->get_name());
  }
  const auto prefix = model::suite_name(own, "");
  for (auto &benchmark : stored.run.benchmarks) {
    if (cli::starts_with(benchmark.name, prefix) && registered.count(benchmark.name) == 0) {
      benchmark.name.erase(0, prefix.size());
    }
  }
  bool has_our_names = false;
  std::set<std::string> sharing_a_benchmark;
  stored.view().for_every_state([&](const model::state_record &state) {
    const auto program = model::program_of(stored.run, state);
    has_our_names = has_our_names || cli::is_among(program, running);
    if (registered.count(stored.run.benchmarks[state.place.benchmark].name) != 0) {
      sharing_a_benchmark.insert(program);
    }
  });
  drop_states(stored, [&](const model::state_record &state) {
    const auto program = model::program_of(stored.run, state);
    if (!has_our_names) {
      return sharing_a_benchmark.count(program) == 0;
    }
    // A merge may hold runs of this program under an earlier name.
    const auto &benchmark = stored.run.benchmarks[state.place.benchmark];
    const auto is_alike = [&](const benchmark_record &each) {
      return each.name == benchmark.name && axis_names_of(each) == axis_names_of(benchmark);
    };
    return program != own && (cli::is_among(program, running) ||
                              std::none_of(run.benchmarks.begin(), run.benchmarks.end(), is_alike));
  });
  return has_our_names && names_in_suite != nullptr;
}

/// What the command line leaves out of the stored states that have no partner in the sweep.
class own_filters {
public:
  own_filters(const cli::options &parsed, const std::vector<benchmark_record> &selected)
      : m_parsed{parsed}, m_selected{selected} {}

  [[nodiscard]] bool leave_out(const compare::matched_state &state) const {
    const auto &[run, stored] = state.reference.front();
    const auto &benchmark = run->run.benchmarks[stored->place.benchmark];
    bool is_selected = false;
    bool is_within = false;
    for (const auto &each : m_selected) {
      if (each.name == benchmark.name) {
        is_selected = true;
        is_within = is_within || is_within_flags(each, benchmark, state);
      }
    }
    if (is_selected) {
      return !is_within || is_unselected_namesake(benchmark);
    }
    const auto &registered = benchmark_manager::get().get_benchmarks();
    const auto has_name = [&](const auto &each) { return each->get_name() == benchmark.name; };
    return std::any_of(registered.begin(), registered.end(), has_name) ||
           !m_parsed.selections.empty() || !m_parsed.by_name.accepts({benchmark.name}) ||
           !m_parsed.by_tag.accepts(benchmark.tags);
  }

private:
  [[nodiscard]] bool is_unselected_namesake(const benchmark_record &stored) const {
    const auto &registered = benchmark_manager::get().get_benchmarks();
    const auto has_index = [&](const auto &each) { return each.index == stored.index; };
    return stored.index < registered.size() &&
           registered[stored.index]->get_name() == stored.name &&
           std::none_of(m_selected.begin(), m_selected.end(), has_index);
  }

  /// Whether no `--devices` or `--axis` of `selected` rules the state out.
  [[nodiscard]] bool is_within_flags(const benchmark_record &selected,
                                     const benchmark_record &stored,
                                     const compare::matched_state &state) const {
    const auto values =
        model::axis_values(stored, state.reference.front().state->place.configuration);
    const auto is_ruled_out_by_axis = [&](const std::string &text) {
      const auto spec = cli::match_axis(text, selected.axes);
      for (std::size_t i = 0; spec && i < values.size(); ++i) {
        if (const auto &named = selected.axes[spec->axis_index];
            named.name == stored.axes[i].name) {
          return !has_value(named, values[i]);
        }
      }
      return false;
    };
    const auto is_ruled_out_by = [&](const cli::scope &given) {
      const bool applies = &given == &m_parsed.leading || given.selector == selected.name ||
                           given.selector == std::to_string(selected.index);
      return applies &&
             ((given.devices && !given.devices->empty() && state.is_on_unpaired_device) ||
              std::any_of(given.axes.begin(), given.axes.end(), is_ruled_out_by_axis));
    };
    return !is_ruled_out_by(m_parsed.leading) &&
           std::none_of(m_parsed.selections.begin(), m_parsed.selections.end(), is_ruled_out_by);
  }

  static bool has_value(const model::axis &of, const model::value &wanted) {
    const auto text = model::to_text(wanted);
    for (std::size_t i = 0; i < of.size(); ++i) {
      if (model::to_text(of.value_at(i)) == text) {
        return true;
      }
    }
    return false;
  }

  const cli::options &m_parsed;
  const std::vector<benchmark_record> &m_selected;
};

bool is_in_shard(const model::run_record &run, const model::planned_state &place) {
  const auto &planned = run.benchmarks[place.benchmark].planned;
  return !planned || std::binary_search(planned->begin(), planned->end(), place.configuration);
}

} // namespace

void keep_own_share(results::stored_results &stored, const cli::options &parsed,
                    const option_parser::benchmark_vector &benchmarks,
                    const model::run_record &run) {
  const bool may_be_new = drop_other_programs(stored, run);
  auto whole = run;
  if (parsed.shard.count > 1) {
    whole.benchmarks = sweep::checked_records(benchmarks, {});
  }
  const auto plan = sweep::make_plan(whole.benchmarks);
  const std::vector before{compare::digest_run({}, stored.view(), parsed.judging.compared)};
  const std::vector planned{compare::digest_plan(whole, plan)};

  const own_filters filters{parsed, whole.benchmarks};
  const auto is_ours = [&](const compare::state_in_run &each) {
    const auto &rows = each.state->rows;
    return std::any_of(rows.begin(), rows.end(), [&](auto row) { return is_in_shard(run, row); });
  };
  std::set<model::planned_state> kept;
  bool has_time = false;
  for (const auto &state : compare::match_states(before, planned)) {
    const auto &partners = state.candidate;
    if (partners.empty() && filters.leave_out(state)) {
      continue;
    }
    const bool keeps = partners.empty() || std::any_of(partners.begin(), partners.end(), is_ours);
    for (const auto &each : state.reference) {
      if (keeps) {
        kept.insert(each.state->rows.begin(), each.state->rows.end());
      }
      has_time = has_time || each.state->taken;
    }
  }
  if (!has_time && !may_be_new && !(parsed.allows_empty && benchmarks.empty())) {
    cli::refuse("The baseline {} has a time for none of the selected states; give a result of the "
                "same benchmarks and axes",
                cli::shown(*parsed.baseline));
  }
  drop_states(stored, [&](const auto &state) { return kept.count(state.place) == 0; });
}

} // namespace nvbench::app
