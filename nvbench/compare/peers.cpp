#include <nvbench/compare/peers.hpp>

#include <nvbench/compare/equal_clocks.hpp>
#include <nvbench/stats/description.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace nvbench::compare {
namespace {

/// Peers are at most this many times as long, or as short.
constexpr double like_length = 3;
constexpr std::size_t fewest_peers = 8;
constexpr std::size_t most_peers_each_way = 32;
/// A rewrite can move its states both ways too, and one run a side cannot tell that from noise.
constexpr double most_spread_from_peers = 0.02;

struct peer {
  std::size_t state;
  double seconds;
  /// The logarithm of the ratio, and the part of its deviation that is assumed.
  double change;
  double assumed;
};

/// One deviation to each side. Noise goes both ways, so the lesser side counts.
double spread_both_ways(std::vector<double> changes) {
  constexpr double beyond_one_deviation = 0.16;
  return std::clamp(std::min(-stats::quantile(changes, beyond_one_deviation),
                             stats::quantile(changes, 1 - beyond_one_deviation)),
                    0.0, most_spread_from_peers);
}

void learn_from_peers(const std::vector<peer> &by_length, std::size_t own, test_rules &rules) {
  const auto &self = by_length[own];
  std::vector<double> changes;
  std::vector<double> exposed_moves;
  const auto end = std::min(by_length.size(), own + most_peers_each_way + 1);
  for (auto i = own - std::min(own, most_peers_each_way); i < end; ++i) {
    const auto &other = by_length[i];
    if (i != own && std::max(other.seconds, self.seconds) <=
                        like_length * std::min(other.seconds, self.seconds)) {
      changes.push_back(other.change);
      // A call of one launch says little of what a dozen launches cost.
      if (2 * other.assumed >= self.assumed) {
        exposed_moves.push_back(std::abs(other.change));
      }
    }
  }
  if (changes.size() >= fewest_peers) {
    rules.least_spread = spread_both_ways(std::move(changes));
  }
  if (exposed_moves.size() >= fewest_peers) {
    // Processes differ with heavy tails, so a move that one peer in ten makes is one deviation.
    rules.most_assumed_spread = stats::quantile(exposed_moves, 0.9);
  }
}

/// What the CPU's clock did to one state is no spread of the others, which allow for their own.
template <typename Measure>
std::optional<double> least_in_time_or_cycles(const paired_runs &state, Measure measure) {
  const std::optional<double> in_time = measure(state.reference, state.candidate);
  if (!in_time || !have_cpu_clocks(state.reference, state.candidate)) {
    return in_time;
  }
  const std::optional<double> in_cycles =
      measure(at_equal_clocks(state.reference, {1, 1}), at_equal_clocks(state.candidate, {1, 1}));
  return in_cycles && std::abs(*in_cycles) < std::abs(*in_time) ? in_cycles : in_time;
}

/// By the first runs, so that confirming a state does not lose what its peers have shown.
std::optional<double> first_move(const measured_means &reference, const measured_means &candidate) {
  const auto before = without_spikes(reference.front());
  const auto after = without_spikes(candidate.front());
  const double change = std::log(after.mean / before.mean);
  return before.scatter == spread::known && after.scatter == spread::known && std::isfinite(change)
             ? std::optional{change}
             : std::nullopt;
}

} // namespace

std::vector<test_rules> rules_among(const std::vector<paired_runs> &states, test_rules rules) {
  std::vector<double> excesses;
  std::map<std::pair<std::size_t, timer>, std::vector<peer>> circles;
  for (std::size_t i = 0; i < states.size(); ++i) {
    const auto &[reference, candidate, circle] = states[i];
    const auto excess_of = [&](const auto &before, const auto &after) {
      return excess_spread(before, after, rules);
    };
    if (const auto excess = least_in_time_or_cycles(states[i], excess_of)) {
      excesses.push_back(*excess);
    }
    if (reference.size() != 1 || rules.run_spread) {
      continue;
    }
    if (const auto change = least_in_time_or_cycles(states[i], first_move)) {
      const auto &before = reference.front();
      const auto &after = candidate.front();
      circles[{circle, before.timed_by}].push_back(
          {i, before.seconds, *change, std::hypot(before.assumed_spread, after.assumed_spread)});
    }
  }
  rules.typical_excess = excesses.empty() ? 0 : stats::quantile(excesses, 0.5);
  std::vector<test_rules> found(states.size(), rules);
  for (auto &[circle, peers] : circles) {
    std::stable_sort(peers.begin(), peers.end(),
                     [](const peer &a, const peer &b) { return a.seconds < b.seconds; });
    for (std::size_t i = 0; i < peers.size(); ++i) {
      learn_from_peers(peers, i, found[peers[i].state]);
    }
  }
  return found;
}

} // namespace nvbench::compare
