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

device_scope::device_scope(int device_id) {
  NVBENCH_CUDA_CALL(cudaGetDevice(&m_previous));
  if (m_previous != device_id) {
    NVBENCH_CUDA_CALL(cudaSetDevice(device_id));
    m_has_switched = true;
  }
}

device_scope::~device_scope() {
  if (m_has_switched) {
    static_cast<void>(cudaSetDevice(m_previous));
  }
}

void wait_for_device() { NVBENCH_CUDA_CALL(cudaDeviceSynchronize()); }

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
