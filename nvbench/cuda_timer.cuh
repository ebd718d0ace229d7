#pragma once

#include <nvbench/cuda_call.cuh>
#include <nvbench/types.cuh>

namespace nvbench {

/// Times work on a stream with a pair of CUDA events.
struct NVBENCH_API cuda_timer {
  cuda_timer();
  cuda_timer(cuda_timer &&other) noexcept;
  cuda_timer &operator=(cuda_timer &&other) noexcept;
  cuda_timer(const cuda_timer &) = delete;
  cuda_timer &operator=(const cuda_timer &) = delete;
  ~cuda_timer();

  void start(cudaStream_t stream);
  void stop(cudaStream_t stream);
  [[nodiscard]] bool ready() const;
  /// Seconds. Waits for the work if it is still running.
  [[nodiscard]] float64_t get_duration() const;

private:
  cuda_timer(cudaEvent_t start, cudaEvent_t stop) : m_start{start}, m_stop{stop} {}

  cudaEvent_t m_start;
  cudaEvent_t m_stop;
};

} // namespace nvbench
