#pragma once

#include <cstddef>
#include <vector>

namespace nvbench::stats {

enum class series_kind {
  /// Single cold launches, or single CPU calls.
  isolated,
  /// Per-launch means of back-to-back batches that each last at least 1 ms.
  batched
};

/// Met once the 95% interval for the mean is within max(relative * mean, absolute_seconds) and can
/// be trusted. docs/stopping.md gives the conditions and their reasons.
class precision_rule {
public:
  precision_rule(double relative, double absolute_seconds, series_kind kind);

  void add(double seconds);

  /// True only at a checkpoint. Checkpoints lie at growing sizes, so asking after every sample
  /// costs amortised constant time. Asking twice gives the same answer.
  [[nodiscard]] bool is_met();

  /// How many more samples the rule wants before it could next be met; at least 1.
  [[nodiscard]] std::size_t samples_until_check() const;

private:
  [[nodiscard]] bool is_mean_known() const;

  double m_relative;
  double m_absolute_seconds;
  series_kind m_kind;
  std::vector<double> m_samples;
  std::size_t m_next_check;
  bool m_is_met{false};
};

} // namespace nvbench::stats
