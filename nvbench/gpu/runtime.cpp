#include <nvbench/gpu/runtime.hpp>

#include <nvbench/cuda_call.cuh>

#include <fmt/format.h>

// Declared here because cuda_profiler_api.h is a package of its own, which toolkits often lack.
extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();

namespace nvbench::gpu {
namespace {

std::string version_text(int version) {
  return version == 0 ? "" : fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

} // namespace

std::string describe(cudaError_t error) {
  return fmt::format("{} ({})", cudaGetErrorName(error), cudaGetErrorString(error));
}

void *driver_function(const char *name, int cuda_version) {
  void *address = nullptr;
  // Asking an older driver would leave an error behind.
  if (int newest = 0; cudaDriverGetVersion(&newest) != cudaSuccess || newest < cuda_version) {
    return nullptr;
  }
#if CUDART_VERSION >= 12050
  static_cast<void>(cudaGetDriverEntryPointByVersion(
      name, &address, static_cast<unsigned>(cuda_version), cudaEnableDefault, nullptr));
#else
  static_cast<void>(cudaGetDriverEntryPoint(name, &address, cudaEnableDefault));
#endif
  return address;
}

void *current_context() {
  static const auto get_current =
      reinterpret_cast<int (*)(void **)>(driver_function("cuCtxGetCurrent"));
  void *context = nullptr;
  return get_current != nullptr && get_current(&context) == 0 ? context : nullptr;
}

bool has_context(int device_id) {
  static const auto get_state = reinterpret_cast<int (*)(int, unsigned *, int *)>(
      driver_function("cuDevicePrimaryCtxGetState"));
  unsigned flags = 0;
  int is_active = 0;
  return get_state != nullptr && get_state(device_id, &flags, &is_active) == 0 && is_active != 0;
}

void return_to_device(int device_id) noexcept {
  if (has_context(device_id)) {
    static_cast<void>(cudaSetDevice(device_id));
  }
}

device_scope::device_scope(int device_id) {
  NVBENCH_CUDA_CALL(cudaGetDevice(&m_previous));
  if (m_previous != device_id) {
    NVBENCH_CUDA_CALL(cudaSetDevice(device_id));
    m_has_switched = true;
  }
}

device_scope::~device_scope() {
  if (m_has_switched) {
    return_to_device(m_previous);
  }
}

void wait_for_device() { NVBENCH_CUDA_CALL(cudaDeviceSynchronize()); }

void on_every_device(const std::function<void()> &action) {
  action();
  int count = 0;
  int current = 0;
  NVBENCH_CUDA_CALL(cudaGetDeviceCount(&count));
  NVBENCH_CUDA_CALL(cudaGetDevice(&current));
  for (int id = 0; id < count; ++id) {
    if (id != current && has_context(id)) {
      const device_scope scope{id};
      action();
    }
  }
}

void wait_for_every_device() { on_every_device(wait_for_device); }

void wait_for_stream(cudaStream_t stream) { NVBENCH_CUDA_CALL(cudaStreamSynchronize(stream)); }

device_health check_device(int device_id) {
  if (const auto error = cudaSetDevice(device_id); error != cudaSuccess) {
    return {error, true};
  }
  const auto error = cudaDeviceSynchronize();
  static_cast<void>(cudaGetLastError());
  // Asking again tells sticky errors from others, where a list of codes would go out of date.
  return {error, error != cudaSuccess && cudaDeviceSynchronize() != cudaSuccess};
}

bool is_routinely_handled(cudaError_t error) {
  return error == cudaErrorMemoryAllocation || error == cudaErrorNotReady ||
         error == cudaErrorNotSupported || error == cudaErrorPeerAccessAlreadyEnabled ||
         error == cudaErrorPeerAccessUnsupported || error == cudaErrorHostMemoryAlreadyRegistered ||
         error == cudaErrorSetOnActiveProcess;
}

profiler_capture::profiler_capture() {
  NVBENCH_CUDA_CALL(cudaProfilerStart());
  m_range.emplace(own_range::innermost_label);
}

profiler_capture::~profiler_capture() {
  m_range.reset();
  static_cast<void>(cudaProfilerStop());
}

std::string toolkit_version() { return version_text(CUDART_VERSION); }

std::string driver_cuda_version() {
  int version = 0;
  return cudaDriverGetVersion(&version) == cudaSuccess ? version_text(version) : "";
}

std::string uuid_of(const cudaDeviceProp &properties) {
  std::string text = "GPU";
  for (int i = 0; i < 16; ++i) {
    const bool starts_group = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
    text += fmt::format("{}{:02x}", starts_group ? "-" : "",
                        static_cast<unsigned char>(properties.uuid.bytes[i]));
  }
  return text;
}

std::string pci_bus_id_of(const cudaDeviceProp &properties) {
  return fmt::format("{:04X}:{:02X}:{:02X}.0", properties.pciDomainID, properties.pciBusID,
                     properties.pciDeviceID);
}

} // namespace nvbench::gpu
