#include <nvbench/stats/unsteady.hpp>

#include <nvbench/stats/description.hpp>
#include <nvbench/stats/resolution.hpp>

#include <algorithm>
#include <cmath>

namespace nvbench::stats {
namespace {

constexpr std::size_t least_to_judge = 10;
constexpr double least_share = 0.03;

/// The leading samples that all lie clear of the series' second half.
std::size_t count_warm_up(sample_view samples, double launches) {
  constexpr double least_ranges = 4;
  const std::size_t half = samples.size() / 2;
  const auto later = describe({samples.begin() + half, samples.size() - half});
  const double reach = std::max({least_share * later.median, least_ranges * (later.q3 - later.q1),
                                 timer_step_seconds / launches});
  const auto is_steady = [&](double each) {
    return each >= later.q1 - reach && each <= later.q3 + reach;
  };
  return static_cast<std::size_t>(std::find_if(samples.begin(), samples.begin() + half, is_steady) -
                                  samples.begin());
}

/// Whether spikes at these positions have stopped coming: there was one run of them, or all came
/// earlier in the series than chance allows.
bool have_ceased(const std::vector<std::size_t> &positions, std::size_t count) {
  constexpr double chance = 0.02;
  double runs = 1;
  for (std::size_t i = 1; i < positions.size(); ++i) {
    runs += positions[i] != positions[i - 1] + 1 ? 1 : 0;
  }
  const double reach = static_cast<double>(positions.back() + 1) / static_cast<double>(count);
  // A run that is still going on may be a new level.
  return runs == 1 ? positions.size() == 1 || reach < 1 : std::pow(reach, runs) <= chance;
}

/// Spikes are judged by size, from the largest down, so that small ones that recur hide no giant.
std::vector<std::size_t> find_outliers(sample_view samples, double launches) {
  constexpr double least_launch_times = 1.5;
  constexpr double least_ranges = 8;
  constexpr double like_size = 0.25;
  const auto usual = describe(samples);
  const double fence = std::max((least_launch_times * usual.median + timer_step_seconds) / launches,
                                least_ranges * (usual.q3 - usual.q1));
  std::vector<std::size_t> outliers;
  for (double largest = usual.max - usual.median; largest > fence;) {
    const double least = std::max(like_size * largest, fence);
    std::vector<std::size_t> alike;
    double next_largest = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (const double excess = samples[i] - usual.median; excess <= least) {
        next_largest = std::max(next_largest, excess);
      } else if (excess <= largest) {
        alike.push_back(i);
      }
    }
    if (!have_ceased(alike, samples.size())) {
      break;
    }
    outliers.insert(outliers.end(), alike.begin(), alike.end());
    largest = next_largest;
  }
  std::sort(outliers.begin(), outliers.end());
  return outliers;
}

} // namespace

std::vector<double> unsteady_samples::remove_from(sample_view samples) const {
  std::vector<double> steady;
  steady.reserve(samples.size());
  auto next = outliers.begin();
  for (std::size_t i = warm_up; i < samples.size(); ++i) {
    if (next != outliers.end() && *next == i) {
      ++next;
    } else {
      steady.push_back(samples[i]);
    }
  }
  return steady;
}

unsteady_samples find_unsteady(sample_view samples, std::size_t launches_per_sample) {
  unsteady_samples found;
  if (samples.size() >= least_to_judge) {
    const auto launches = static_cast<double>(launches_per_sample);
    found.warm_up = count_warm_up(samples, launches);
    found.outliers =
        find_outliers({samples.begin() + found.warm_up, samples.size() - found.warm_up}, launches);
    for (auto &position : found.outliers) {
      position += found.warm_up;
    }
  }
  return found;
}

bool is_still_falling(sample_view samples) {
  if (samples.size() < 2) {
    return false;
  }
  const auto earlier = describe({samples.begin(), samples.size() / 2});
  return earlier.min - *(samples.end() - 1) >
         std::max(least_share * earlier.max, timer_step_seconds);
}

} // namespace nvbench::stats
