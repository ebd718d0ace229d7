#include <nvbench/run/plan.hpp>
#include <nvbench/run/state_keys.hpp>

#include <algorithm>
#include <tuple>

namespace nvbench::run {

void shuffle_plan(std::vector<model::planned_state> &plan,
                  const std::vector<model::benchmark_record> &benchmarks, std::uint32_t seed) {
  // Each state draws its lot from what it is, so leaving some out does not reorder the rest.
  const std::vector<state_keys> keys(benchmarks.begin(), benchmarks.end());
  struct lot {
    std::uint64_t drawn;
    model::planned_state place;
  };
  std::vector<lot> lots;
  lots.reserve(plan.size());
  for (const auto &place : plan) {
    const auto hash = keys[place.benchmark].of(place.configuration).hash;
    const auto device = static_cast<std::uint64_t>(place.device.value_or(0));
    lots.push_back({scrambled(scrambled(hash + device) + scrambled(seed)), place});
  }
  std::sort(lots.begin(), lots.end(), [](const lot &a, const lot &b) {
    return a.drawn != b.drawn ? a.drawn < b.drawn
                              : std::tie(a.place.benchmark, a.place.configuration) <
                                    std::tie(b.place.benchmark, b.place.configuration);
  });
  std::transform(lots.begin(), lots.end(), plan.begin(),
                 [](const lot &each) { return each.place; });
}

} // namespace nvbench::run
