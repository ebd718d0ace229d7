// The power that a device draws, sampled as NVML does.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <deque>

namespace standin {

inline constexpr std::uint64_t power_period_us = 20'000;

struct power_sample {
  /// Microseconds on the device's clock, and never 0.
  std::uint64_t taken_at;
  unsigned milliwatts;
};

class power_meter {
public:
  power_meter();

  /// Lets `duration_ns` pass, with a user's kernel running or not.
  void pass(double duration_ns, bool is_loaded);

  /// The last 120, each the mean over its period.
  [[nodiscard]] const std::deque<power_sample> &samples() const { return m_samples; }

private:
  std::deque<power_sample> m_samples;
  /// Since the last sample.
  double m_passed_ns = 0;
  double m_loaded_ns = 0;
};

struct power_report {
  unsigned limit_milliwatts;
  std::deque<power_sample> samples;
};

} // namespace standin

/// For the double of NVML. Its name makes the library export it.
extern "C" cudaError_t cudaStandinPower(int device, standin::power_report *report);
