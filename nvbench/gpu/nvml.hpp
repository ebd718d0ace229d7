// A device's condition and settings, through NVML, which is loaded on first use.
#pragma once

#include <nvbench/device_info.cuh>
#include <nvbench/gpu/nvml_api.hpp>

#include <optional>
#include <string>
#include <vector>

namespace nvbench::gpu {

/// What the device or the driver does not report is empty.
struct machine_reading {
  std::optional<unsigned> sm_mhz;
  std::optional<unsigned> memory_mhz;
  std::optional<unsigned> power_limit_milliwatts;
  std::optional<unsigned> celsius;
  /// The least temperature at which the device slows down.
  std::optional<unsigned> slowdown_celsius;
  std::optional<unsigned long long> clock_reasons;
  /// Process ids, which need not be those of this process's namespace.
  std::optional<std::vector<unsigned>> compute_processes;
  std::optional<std::vector<unsigned>> graphics_processes;
};

struct power_sample {
  /// Only good for ordering samples, and for asking for later ones.
  unsigned long long taken_at;
  double share_of_limit;
};

/// Its functions throw `std::runtime_error`, with a clause.
class nvml_device {
public:
  /// NVML's indices are not CUDA's, so the device is found by its UUID.
  explicit nvml_device(const device_info &device);

  /// This takes up to several milliseconds, and does not throw.
  [[nodiscard]] machine_reading read() const;

  /// The driver's own record of the power, oldest first: on most GPUs a sample every 20 ms, where
  /// the usual reading is a mean over 1 s. Empty if it keeps none. It does not throw.
  [[nodiscard]] std::vector<power_sample> power_after(unsigned long long taken_at) const;

  [[nodiscard]] unsigned maximum_clock_mhz() const;

  // These need root, and outlast the process.
  void set_persistence(bool is_on) const;
  void lock_clock_to_base() const;
  /// Returns the clock in MHz.
  unsigned lock_clock_to_maximum() const;
  void unlock_clock() const;

private:
  [[nodiscard]] nvml_api::handle whole_board() const;

  /// These two differ for a MIG instance.
  nvml_api::handle m_device = nullptr;
  nvml_api::handle m_board = nullptr;
};

} // namespace nvbench::gpu
