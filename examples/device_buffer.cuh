// Zeroed device memory for the examples. thrust::device_vector would do, but compiles slowly.
#pragma once

#include <nvbench/cuda_call.cuh>

#include <cuda_runtime.h>

#include <cstddef>

template <typename T>
class device_buffer {
public:
  explicit device_buffer(std::size_t count) {
    NVBENCH_CUDA_CALL(cudaMalloc(&m_data, count * sizeof(T)));
    NVBENCH_CUDA_CALL(cudaMemset(m_data, 0, count * sizeof(T)));
  }
  device_buffer(const device_buffer &) = delete;
  device_buffer &operator=(const device_buffer &) = delete;
  ~device_buffer() { cudaFree(m_data); }

  [[nodiscard]] T *data() const { return m_data; }

private:
  T *m_data = nullptr;
};
