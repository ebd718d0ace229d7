#include <nvbench/sweep/policies.hpp>

#include <nvbench/model/launches.hpp>
#include <nvbench/stats/race.hpp>
#include <nvbench/sweep/pacer.hpp>
#include <nvbench/sweep/plan.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace nvbench::sweep {
namespace {

using model::planned_state;
using model::visit_history;

/// No looks start once this much of a budget is used, since the finalists need the rest.
constexpr double budget_for_looks = 0.5;
constexpr double budget_for_confirming = 0.9;

constexpr std::string_view cannot_launch = "This configuration cannot launch. ";

std::uint64_t full_visits(const visit_history &visits) {
  return static_cast<std::uint64_t>(std::count_if(
      visits.begin(), visits.end(), [](const auto &each) { return !each.record.is_dropped; }));
}

/// A state that failed or skipped itself would only do so again.
void for_each_passed(supervise::journal &finished,
                     const std::function<void(const visit_history &)> &action) {
  for (std::size_t index = 0; index < finished.get_run().benchmarks.size(); ++index) {
    finished.for_each_history(index, [&](const visit_history &visits) {
      if (std::all_of(visits.begin(), visits.end(),
                      [](const auto &each) { return each.has_passed(); })) {
        action(visits);
      }
    });
  }
}

/// A round in a fresh process and a fresh order, of the states that are `wanted`. The order follows
/// from the run's seed, so the ranks of one job agree on it.
model::visit_round fresh_round(supervise::journal &finished,
                               const std::function<bool(const visit_history &)> &is_wanted) {
  const auto &run = finished.get_run();
  std::vector<planned_state> places;
  for_each_passed(finished, [&](const visit_history &visits) {
    if (is_wanted(visits)) {
      places.push_back(visits.front().record.place);
    }
  });
  shuffle_plan(places, run.benchmarks,
               run.shuffle_seed.value_or(0) + static_cast<std::uint32_t>(finished.visit_count()));
  model::visit_round round;
  round.wants_fresh_process = true;
  for (const auto &place : places) {
    round.visits.push_back({place});
  }
  return round;
}

/// The states of one benchmark that differ only in the rival axes.
struct heat {
  std::vector<planned_state> places;
  /// It has had a full visit, or has failed.
  std::vector<bool> is_settled;
  stats::race field{0};
  bool has_launched = false;
  /// The first that was skipped since it cannot launch.
  std::optional<planned_state> unlaunchable;

  void add(const visit_history &visits) {
    const auto candidate = field.enter();
    places.push_back(visits.front().record.place);
    is_settled.push_back(full_visits(visits) != 0 ||
                         visits.back().record.outcome == model::status::failed);
    const auto &last = visits.back().record;
    has_launched |= last.outcome != model::status::skipped || last.reason == model::only_traced ||
                    last.reason == model::kernels_unchanged ||
                    last.reason == model::launches_unchanged;
    if (!unlaunchable && last.reason.rfind(cannot_launch, 0) == 0) {
      unlaunchable = last.place;
    }
    for (const auto &[process, record] : visits) {
      if (record.outcome != model::status::passed || record.measurements.empty() ||
          model::has_warning(record, model::warning_of::nothing_ran)) {
        field.withdraw(candidate);
      } else if (record.is_dropped) {
        const auto &samples = record.measurements.front().samples;
        field.add(candidate, std::vector<double>(samples.begin(), samples.end()));
      }
    }
  }

  void add_finals(std::vector<model::visit> &visits) const {
    auto finalists = field.finalists();
    // Rivals that all launch nothing still get one time that is not rough.
    if (finalists.empty() && has_launched) {
      finalists.push_back(0);
    }
    for (const auto candidate : finalists) {
      if (!is_settled[candidate]) {
        visits.push_back({places[candidate]});
      }
    }
  }
};

bool has_rivals(const std::vector<model::contest> &contests, const planned_state &place) {
  return !contests.at(place.benchmark).rival_axes.empty();
}

std::vector<heat> heats_of(supervise::journal &finished,
                           const std::vector<model::contest> &contests) {
  std::vector<heat> heats;
  for (std::size_t index = 0; index < contests.size(); ++index) {
    if (contests[index].rival_axes.empty()) {
      continue;
    }
    std::map<std::pair<std::optional<int>, std::vector<std::size_t>>, std::size_t> numbers;
    finished.for_each_history(index, [&](const visit_history &visits) {
      const auto &place = visits.front().record.place;
      auto shared =
          model::axis_positions(finished.get_run().benchmarks[index], place.configuration);
      for (const auto axis : contests[index].rival_axes) {
        shared[axis] = 0;
      }
      const auto [found, is_new] = numbers.try_emplace({place.device, shared}, heats.size());
      (is_new ? heats.emplace_back() : heats[found->second]).add(visits);
    });
  }
  return heats;
}

} // namespace

model::visit_round next_round(const visit_policies &policies, supervise::journal &finished,
                              double budget_used) {
  model::visit_round round;
  for (const auto &policy : policies) {
    if (round.visits.empty()) {
      round = policy.next_round(finished, budget_used);
    } else {
      round.later_rounds += policy.expected_rounds;
    }
  }
  return round;
}

visit_policy retiming() {
  const auto next = [](supervise::journal &finished, double budget_used) {
    model::visit_round round{{}, "Timing again what ran before the SM clock rose"};
    round.replaces = true;
    if (finished.visits_to_rise() == 0 || budget_used >= budget_for_states) {
      return round;
    }
    for_each_passed(finished, [&](const visit_history &visits) {
      for (const auto &[process, record] : visits) {
        if (process == finished.latest_process() && record.chosen.exact_calls <= 0 &&
            model::has_warning(record, model::warning_of::clock_rose)) {
          round.visits.push_back(
              {record.place, record.is_dropped ? record.measurements.front().sample_count() : 0});
        }
      }
    });
    return round;
  };
  return {next};
}

visit_policy racing(const std::vector<model::contest> &contests) {
  // Rivals stay together, since they share their inputs.
  const auto next = [contests](supervise::journal &finished, double budget_used) {
    const auto heats = heats_of(finished, contests);
    model::visit_round round{{}, "Another look at the close rivals"};
    for (const auto &each : heats) {
      for (const auto &[candidate, samples] : each.field.next_looks()) {
        round.visits.push_back({each.places[candidate], samples, true});
      }
    }
    if (round.visits.empty() || budget_used >= budget_for_looks) {
      round = {{}, "The finalists"};
      for (const auto &each : heats) {
        each.add_finals(round.visits);
      }
    }
    return round;
  };
  return {next, 1, [contests](model::visit &first) {
            first.look_samples = has_rivals(contests, first.place) ? 1 : 0;
          }};
}

visit_policy choosing(const std::vector<model::contest> &contests) {
  const auto next = [contests](supervise::journal &finished, double) {
    model::visit_round round{{}, "No candidate can launch"};
    for (const auto &each : heats_of(finished, contests)) {
      // Another shard may hold rivals that launch.
      if (!each.has_launched && each.unlaunchable &&
          finished.get_run().benchmarks[each.unlaunchable->benchmark].unsharded_count == 0) {
        round.visits.push_back({*each.unlaunchable});
      }
    }
    return round;
  };
  return {next, 0, [contests](model::visit &first) {
            first.is_candidate = has_rivals(contests, first.place);
          }};
}

visit_policy repeating(std::uint64_t runs) {
  const auto next = [runs](supervise::journal &finished, double) {
    std::uint64_t done = 0;
    auto round = fresh_round(finished, [&](const visit_history &visits) {
      const auto count = full_visits(visits);
      const bool is_short = count != 0 && count < runs;
      done = std::max(done, is_short ? count : 0);
      return is_short;
    });
    round.purpose = fmt::format("Run {} of {}", done + 1, runs);
    round.later_rounds = runs - done - 1;
    return round;
  };
  return {next, runs - 1};
}

visit_policy confirming(doubt_finder find_doubts, std::uint64_t most_visits) {
  const auto next = [find_doubts = std::move(find_doubts),
                     most_visits](supervise::journal &finished, double budget_used) {
    if (budget_used >= budget_for_confirming) {
      return model::visit_round{};
    }
    const auto places = find_doubts(finished);
    const std::set<planned_state> doubts(places.begin(), places.end());
    auto round = fresh_round(finished, [&](const visit_history &visits) {
      const auto &first = visits.front().record;
      // Whoever asks for a count of calls or samples gets that count.
      const bool is_counted = first.chosen.exact_calls > 0 || first.chosen.run_once ||
                              first.chosen.profile ||
                              first.chosen.stopping_criterion == "sample-count";
      return !is_counted && visits.size() < most_visits && doubts.count(first.place) != 0;
    });
    round.purpose = "Confirming what may be slower than the baseline";
    round.is_optional = true;
    round.later_rounds = 2;
    return round;
  };
  return {next, 1};
}

void skip_if_it_cannot_launch(model::state_record &record) {
  // By its words, since the error may have come through the user's own check, which may give its
  // name or only its description, or from a Python library.
  const auto says = [&](std::initializer_list<const char *> phrases) {
    return std::any_of(phrases.begin(), phrases.end(), [&](const char *each) {
      return record.reason.find(each) != std::string::npos;
    });
  };
  const bool is_too_large =
      says({"InvalidConfiguration", "invalid configuration argument", "OutOfResources",
            "OUT_OF_RESOURCES", "too many resources requested", "CooperativeLaunchTooLarge",
            "too many blocks in cooperative launch"});
  // Too much shared memory is only an invalid value.
  const bool is_invalid =
      says({"in the launcher failed", "cudaFuncSetAttribute", "cudaLaunch", "cuLaunch"}) &&
      says({"cudaErrorInvalidValue", "CUDA_ERROR_INVALID_VALUE", "invalid argument"});
  if (record.outcome == model::status::failed && !says({"The check '"}) &&
      (is_too_large || is_invalid)) {
    record.outcome = model::status::skipped;
    record.reason.insert(0, cannot_launch);
  }
}

} // namespace nvbench::sweep
