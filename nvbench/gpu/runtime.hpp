// What the layers above ask of the CUDA runtime as a whole.
#pragma once

#include <nvbench/gpu/own_range.hpp>

#include <cuda_runtime_api.h>

#include <functional>
#include <optional>
#include <string>

namespace nvbench::gpu {

/// As `cudaErrorInvalidValue (invalid argument)`.
std::string describe(cudaError_t error);

/// A function of the driver, which the library does not link, as it was in `cuda_version`. Null
/// where the driver lacks it.
void *driver_function(const char *name, int cuda_version = 12000);

/// The driver's `CUcontext` for this thread, or null.
void *current_context();

/// Whether the process has a context on the device. Asking makes none.
bool has_context(int device_id);

/// Makes a device current again, unless it has no context: `cudaSetDevice` would make one, and so
/// occupy a device that nothing uses.
void return_to_device(int device_id) noexcept;

/// Makes a device current, and returns to the one before.
class device_scope {
public:
  explicit device_scope(int device_id);
  device_scope(const device_scope &) = delete;
  device_scope &operator=(const device_scope &) = delete;
  ~device_scope();

private:
  int m_previous = 0;
  bool m_has_switched = false;
};

/// Runs `action` on the current device, and then with each other one current that has a context.
void on_every_device(const std::function<void()> &action);

/// Waits for all work on the current device. Throws if some failed.
void wait_for_device();
/// The same for every device on which the process has a context.
void wait_for_every_device();
void wait_for_stream(cudaStream_t stream);

struct device_health {
  cudaError_t error = cudaSuccess;
  /// The error will not clear: only a new process can use the device again.
  bool is_ruined = false;
};

/// Waits for a device, and clears this library's last error.
device_health check_device(int device_id);

/// Whether callers commonly handle `error` and go on, leaving it as the last error.
bool is_routinely_handled(cudaError_t error);

/// The work that a profiler captures. A tool may drop the ranges that began before it, so the
/// state's range is repeated inside.
class profiler_capture {
public:
  profiler_capture();
  profiler_capture(const profiler_capture &) = delete;
  profiler_capture &operator=(const profiler_capture &) = delete;
  ~profiler_capture();

private:
  std::optional<own_range> m_range;
};

/// Versions as `13.0`, or empty where there is none. The driver's is the newest CUDA it supports.
std::string toolkit_version();
std::string driver_cuda_version();

/// As `GPU-8f6f...`, the form that nvidia-smi prints.
std::string uuid_of(const cudaDeviceProp &properties);
std::string pci_bus_id_of(const cudaDeviceProp &properties);

} // namespace nvbench::gpu
