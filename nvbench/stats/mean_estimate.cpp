#include <nvbench/stats/mean_estimate.hpp>

#include <nvbench/stats/moments.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace nvbench::stats {
namespace {

constexpr std::size_t min_samples = 3;
constexpr std::size_t min_batches = 8;
constexpr std::size_t max_batches = 256;
constexpr double significant_z = 2.5;

batch_means cut_into_batches(sample_view samples, std::size_t length) {
  std::vector<double> means(samples.size() / length);
  for (std::size_t batch = 0; batch < means.size(); ++batch) {
    means[batch] = moments{{samples.begin() + batch * length, length}}.mean();
  }
  const moments spread{means};
  const auto count = static_cast<double>(means.size());
  double lagged = 0.0;
  for (std::size_t batch = 1; batch < means.size(); ++batch) {
    lagged += (means[batch] - spread.mean()) * (means[batch - 1] - spread.mean());
  }
  const double raw = spread.variance() > 0.0 ? lagged / (spread.variance() * (count - 1.0)) : 0.0;
  return {means.size(), spread.stdev(), raw + 1.0 / count};
}

} // namespace

std::optional<mean_estimate> estimate_mean(sample_view samples) {
  if (samples.size() < min_samples) {
    return std::nullopt;
  }
  std::size_t length = (samples.size() + max_batches - 1) / max_batches;
  batch_means chosen = cut_into_batches(samples, length);
  batch_means level = chosen;
  while (level.count >= 2 * min_batches) {
    const bool correlated =
        level.correlation * std::sqrt(static_cast<double>(level.count)) > significant_z;
    length *= 2;
    level = cut_into_batches(samples, length);
    if (correlated) {
      chosen = level;
    }
  }
  const auto count = static_cast<double>(chosen.count);
  const double correlation = std::clamp(chosen.correlation, 0.0, 0.8);
  const double effective = std::max(2.0, count * (1.0 - correlation) / (1.0 + correlation));
  return mean_estimate{moments{samples}.mean(), chosen.stdev / std::sqrt(effective), count - 1.0,
                       chosen};
}

} // namespace nvbench::stats
