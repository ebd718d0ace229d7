#pragma once

#include <nvbench/config.cuh>
#include <nvbench/detail/cuda_types.cuh>

#include <cstddef>
#include <string_view>

namespace nvbench {

/// One CUDA device. Clock rates are in Hz, sizes in bytes and the bus width in bits.
struct NVBENCH_API device_info {
  struct memory_info {
    std::size_t bytes_free;
    std::size_t bytes_total;
  };

  /// Throws if there is no such device.
  explicit device_info(int device_id);

  [[nodiscard]] int get_id() const { return m_id; }
  [[nodiscard]] std::string_view get_name() const { return prop().name; }
  [[nodiscard]] bool is_active() const;
  void set_active() const;

  [[nodiscard]] const cudaDeviceProp &get_cuda_device_prop() const { return prop(); }
  [[nodiscard]] memory_info get_global_memory_usage() const;

  /// The compute capability, as 860 for 8.6.
  [[nodiscard]] int get_sm_version() const { return prop().major * 100 + prop().minor * 10; }
  /// The newest architecture that this library was compiled for and the device can run.
  [[nodiscard]] int get_ptx_version() const;
  [[nodiscard]] std::size_t get_sm_default_clock_rate() const;
  [[nodiscard]] int get_number_of_sms() const { return prop().multiProcessorCount; }
  [[nodiscard]] int get_max_blocks_per_sm() const { return prop().maxBlocksPerMultiProcessor; }
  [[nodiscard]] int get_max_threads_per_sm() const { return prop().maxThreadsPerMultiProcessor; }
  [[nodiscard]] int get_max_threads_per_block() const { return prop().maxThreadsPerBlock; }
  [[nodiscard]] int get_registers_per_sm() const { return prop().regsPerMultiprocessor; }
  [[nodiscard]] int get_registers_per_block() const { return prop().regsPerBlock; }
  [[nodiscard]] std::size_t get_global_memory_size() const { return prop().totalGlobalMem; }
  [[nodiscard]] std::size_t get_global_memory_bus_peak_clock_rate() const;
  [[nodiscard]] int get_global_memory_bus_width() const { return prop().memoryBusWidth; }
  /// The peak, in bytes per second.
  [[nodiscard]] std::size_t get_global_memory_bus_bandwidth() const;
  [[nodiscard]] std::size_t get_l2_cache_size() const {
    return static_cast<std::size_t>(prop().l2CacheSize);
  }
  [[nodiscard]] std::size_t get_shared_memory_per_sm() const {
    return prop().sharedMemPerMultiprocessor;
  }
  [[nodiscard]] std::size_t get_shared_memory_per_block() const { return prop().sharedMemPerBlock; }
  [[nodiscard]] bool get_ecc_state() const { return prop().ECCEnabled != 0; }

  bool operator==(const device_info &other) const { return m_id == other.m_id; }
  bool operator!=(const device_info &other) const { return m_id != other.m_id; }

private:
  [[nodiscard]] const cudaDeviceProp &prop() const;

  int m_id;
};

} // namespace nvbench
