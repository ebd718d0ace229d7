#pragma once

#include <nvbench/gpu/device_rig.hpp>
#include <nvbench/gpu/nvml.hpp>

namespace nvbench::measure {

/// Says how long back-to-back launches must go on at the warm clock, before it is safe to say that
/// they will not meet the power cap.
class cap_search {
public:
  /// Each launch will take about `launch_seconds`.
  cap_search(gpu::device_rig &rig, double launch_seconds);

  /// Call just before the first batch.
  void begin();
  /// Call after each batch.
  void add_load(double seconds);

  [[nodiscard]] double least_seconds() const { return m_is_needed ? m_seconds : 0; }

private:
  [[nodiscard]] std::vector<gpu::power_sample> power_after(unsigned long long taken_at) const;

  gpu::device_rig &m_rig;
  bool m_is_needed;
  double m_seconds;
  /// That of the last sample before the load.
  unsigned long long m_start = 0;
  double m_load_seconds = 0;
  double m_next_look_seconds;
};

} // namespace nvbench::measure
