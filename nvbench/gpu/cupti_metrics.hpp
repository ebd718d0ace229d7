// CUPTI's knowledge of one chip's metrics, which needs no GPU. Only for the cupti_*.cpp files.
#pragma once

#include <nvbench/gpu/cupti.hpp>

#include <cupti_profiler_host.h>

#include <cstdint>

namespace nvbench::gpu::cupti {

using image = std::vector<std::uint8_t>;

std::vector<const char *> pointers_to(const std::vector<std::string> &names);

class metric_host {
public:
  /// With a device's `availability`, counters that it cannot use count as unknown.
  explicit metric_host(std::string chip, image availability = {});
  metric_host(const metric_host &) = delete;
  metric_host &operator=(const metric_host &) = delete;
  ~metric_host();

  [[nodiscard]] metric_family list(CUpti_MetricType type, std::string name,
                                   std::string usual_suffix) const;

  /// Call this once. It fills `config`, unless a name is unknown.
  metric_plan schedule(const std::vector<std::string> &names, image &config);

  [[nodiscard]] std::vector<double> evaluate(const image &counter_data, std::size_t range,
                                             std::vector<const char *> names) const;

private:
  CUptiResult try_to_add(std::vector<const char *> names);
  [[nodiscard]] metric_info describe_metric(const char *name) const;

  std::string m_chip;
  image m_availability;
  CUpti_Profiler_Host_Object *m_object = nullptr;
};

} // namespace nvbench::gpu::cupti
