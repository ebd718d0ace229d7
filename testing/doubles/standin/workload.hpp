// How long each piece of work lasts, and what it counts as.
#pragma once

#include "counts.hpp"
#include "power_meter.hpp"
#include "settings.hpp"
#include "work.hpp"

#include <random>
#include <vector>

namespace standin {

class workload {
public:
  workload(const settings &chosen, counts &counted);

  /// Counts `asked` and settles its duration. Done in the order of submission, so that a seed
  /// gives the same durations however the streams interleave. `now_ns` is on the device's clock.
  task admit(const work &asked, int device, double now_ns);

  [[nodiscard]] power_report report_power(int device) const;

  void set_profiling(bool is_on) { m_is_profiling = is_on; }

private:
  /// What a device's clock depends on.
  struct history {
    double busy_ns = 0;
    /// When the work so far would end, if it all ran in one stream.
    double free_at_ns = 0;
    /// Time under load less time at rest, kept between 0 and the power cap's delay.
    double strain_ns = 0;
    bool is_capped = false;
  };

  [[nodiscard]] bool follows_clock(const work &asked) const;
  double next_nominal_ns(double untold_ns);
  double user_kernel_ns(const work &asked, const history &past);
  void settle_clock_kernel(task &job, nvbench::gpu::clock_reading *reading, history past) const;
  /// Negative for time at rest.
  void add_strain(history &past, double load_ns) const;
  [[nodiscard]] double clock_fraction(const history &past) const;

  const settings &m_settings;
  counts &m_counts;
  std::mt19937_64 m_random;
  std::normal_distribution<double> m_normal;
  double m_noise_sigma;
  double m_nominal_total_ns = 0;
  std::vector<history> m_histories; ///< For each device.
  std::vector<power_meter> m_meters;
  bool m_is_profiling = false;
};

} // namespace standin
