#include <nvbench/stats/wander.hpp>

#include <nvbench/stats/moments.hpp>
#include <nvbench/stats/segments.hpp>

#include <algorithm>
#include <cmath>

namespace nvbench::stats {

double measure_wander(sample_view values) {
  constexpr auto stretches = wander_stretches;
  const std::size_t parts = std::min(stretches, values.size() / stretches);
  if (parts < 2) {
    return 0;
  }
  // Close to the F ratio that chance reaches in one series of 500.
  const double clear_ratio = 3 + 6.5 / static_cast<double>(parts - 1);
  const auto means = segment_means(values, stretches * parts);
  moments levels;
  double from_noise = 0;
  for (std::size_t first = 0; first < means.size(); first += parts) {
    const moments stretch{{&means[first], parts}};
    levels.add(stretch.mean());
    from_noise += stretch.variance() / static_cast<double>(means.size());
  }
  return levels.variance() > clear_ratio * from_noise ? std::sqrt(levels.variance() - from_noise)
                                                      : 0;
}

} // namespace nvbench::stats
