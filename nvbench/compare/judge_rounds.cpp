// Verdicts on runs that were interleaved, as `nvbench ab` makes them.
#include <nvbench/compare/judge.hpp>

#include <nvbench/compare/evidence.hpp>
#include <nvbench/stats/moments.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace nvbench::compare {
namespace {

measured_means rounds_between(const measured_means &runs, std::size_t first, std::size_t end) {
  const auto start_of = [&](std::size_t round) {
    return runs.begin() + static_cast<std::ptrdiff_t>(round * runs_per_round);
  };
  return {start_of(first), start_of(end)};
}

/// The shares sum to 1 over all looks, however many there are.
double risk_share_of_look(std::size_t rounds) {
  return static_cast<double>(min_rounds - 1) / static_cast<double>(rounds * (rounds - 1));
}

} // namespace

sequential_judgement judge_rounds(const measured_means &reference, const measured_means &candidate,
                                  const test_rules &rules) {
  const auto rounds = reference.size() / runs_per_round;
  stats::moments changes;
  sequential_judgement latest;
  while (latest.rounds < rounds && (latest.rounds == 0 || wants_more_data(latest.judged))) {
    const auto round = latest.rounds++;
    const side before{rounds_between(reference, 0, round + 1), rules};
    const side after{rounds_between(candidate, 0, round + 1), rules};
    if (!has_ratio(before, after)) {
      return {without_interval(before, after, doubt::not_positive), latest.rounds};
    }
    const side last_before{rounds_between(reference, round, round + 1), rules};
    const side last_after{rounds_between(candidate, round, round + 1), rules};
    changes.add(log_ratio(last_before.means, last_after.means));
    if (latest.rounds < min_rounds) {
      latest.judged = without_interval(before, after, doubt::few_rounds);
      continue;
    }

    const auto count = static_cast<double>(latest.rounds);
    auto found = plain_evidence(before, after, candidate.front());
    found.change = changes.mean();
    // The order is random, so a clock that follows the build is the build's own doing.
    const double clock = std::exchange(found.clock, 0);
    const double within = before.within / before.count + after.within / after.count;
    found.variance.add(std::max(changes.variance() / count, within), count - 1);
    auto this_look = rules;
    this_look.risk_share = risk_share_of_look(latest.rounds);
    latest.judged = weigh(found, this_look);
    latest.judged.clock_change = std::expm1(clock);
  }
  return latest;
}

} // namespace nvbench::compare
