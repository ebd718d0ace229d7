// The owning types of the public API. Their destructors ignore errors: after a fault every call
// fails, and the fault itself is what gets reported.
#include <nvbench/cuda_stream.cuh>
#include <nvbench/cuda_timer.cuh>
#include <nvbench/gpu/runtime.hpp>
#include <nvbench/nvtx.cuh>

#include <utility>

namespace nvbench {

cuda_stream::cuda_stream() : cuda_stream{std::nullopt} {}

cuda_stream::cuda_stream(const std::optional<device_info> &device) : m_is_owned{true} {
  std::optional<gpu::device_scope> scope;
  if (device) {
    scope.emplace(device->get_id());
  }
  NVBENCH_CUDA_CALL(cudaStreamCreate(&m_stream));
  nvtx::name_stream(m_stream, "NVBench stream");
}

cuda_stream::cuda_stream(cuda_stream &&other) noexcept
    : m_stream{std::exchange(other.m_stream, nullptr)},
      m_is_owned{std::exchange(other.m_is_owned, false)} {}

cuda_stream &cuda_stream::operator=(cuda_stream &&other) noexcept {
  std::swap(m_stream, other.m_stream);
  std::swap(m_is_owned, other.m_is_owned);
  return *this;
}

cuda_stream::~cuda_stream() {
  if (m_is_owned) {
    static_cast<void>(cudaStreamDestroy(m_stream));
  }
}

// Delegating first makes the destructor run if the second event cannot be made.
cuda_timer::cuda_timer() : cuda_timer{nullptr, nullptr} {
  NVBENCH_CUDA_CALL(cudaEventCreate(&m_start));
  NVBENCH_CUDA_CALL(cudaEventCreate(&m_stop));
  nvtx::name_event(m_start, "NVBench start");
  nvtx::name_event(m_stop, "NVBench stop");
}

cuda_timer::cuda_timer(cuda_timer &&other) noexcept
    : m_start{std::exchange(other.m_start, nullptr)},
      m_stop{std::exchange(other.m_stop, nullptr)} {}

cuda_timer &cuda_timer::operator=(cuda_timer &&other) noexcept {
  std::swap(m_start, other.m_start);
  std::swap(m_stop, other.m_stop);
  return *this;
}

cuda_timer::~cuda_timer() {
  for (auto *event : {m_start, m_stop}) {
    if (event != nullptr) {
      static_cast<void>(cudaEventDestroy(event));
    }
  }
}

void cuda_timer::start(cudaStream_t stream) { NVBENCH_CUDA_CALL(cudaEventRecord(m_start, stream)); }

void cuda_timer::stop(cudaStream_t stream) { NVBENCH_CUDA_CALL(cudaEventRecord(m_stop, stream)); }

bool cuda_timer::ready() const {
  const auto status = cudaEventQuery(m_stop);
  if (status == cudaErrorNotReady) {
    return false;
  }
  NVBENCH_CUDA_CALL(status);
  return true;
}

float64_t cuda_timer::get_duration() const {
  if (!ready()) {
    NVBENCH_CUDA_CALL(cudaEventSynchronize(m_stop));
  }
  float milliseconds = 0;
  NVBENCH_CUDA_CALL(cudaEventElapsedTime(&milliseconds, m_start, m_stop));
  return static_cast<double>(milliseconds) / 1000;
}

} // namespace nvbench
