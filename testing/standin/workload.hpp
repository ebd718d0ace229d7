// How long each piece of work lasts, and what it counts as.
#pragma once

#include "counts.hpp"
#include "settings.hpp"
#include "work.hpp"

#include <random>
#include <vector>

namespace standin {

class workload {
public:
  workload(const settings &chosen, counts &counted);

  /// Counts `asked` and settles its duration. Done in the order of submission, so that a seed
  /// gives the same durations however the streams interleave.
  task admit(const work &asked, int device);

  void set_profiling(bool is_on) { m_is_profiling = is_on; }

private:
  double next_nominal_ns(double untold_ns);
  double user_kernel_ns(const work &asked, double busy_ns);
  void settle_clock_kernel(task &job, nvbench::gpu::clock_reading *reading, double busy_ns) const;
  [[nodiscard]] double clock_fraction(double busy_ns) const;

  const settings &m_settings;
  counts &m_counts;
  std::mt19937_64 m_random;
  std::normal_distribution<double> m_normal;
  double m_noise_sigma;
  double m_nominal_total_ns = 0;
  std::vector<double> m_busy_ns; ///< For each device.
  bool m_is_profiling = false;
};

} // namespace standin
