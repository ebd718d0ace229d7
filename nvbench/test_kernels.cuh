// Small kernels for examples and tests. This header needs nvcc.
#pragma once

#include <nvbench/types.cuh>

#include <cuda_runtime.h>

#include <cstddef>

namespace nvbench {

/// Spins for `seconds`. It is static so that several files of one program may include it.
[[maybe_unused]] static __global__ void sleep_kernel(double seconds) {
  const auto nanoseconds = [] {
    unsigned long long now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
  };
  const unsigned long long end = nanoseconds() + static_cast<unsigned long long>(seconds * 1e9);
  while (nanoseconds() < end) {
  }
}

template <typename T, typename U>
__global__ void copy_kernel(const T *in, U *out, std::size_t n) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    out[i] = static_cast<U>(in[i]);
  }
}

/// Stores each value modulo 2.
template <typename T, typename U>
__global__ void mod2_kernel(const T *in, U *out, std::size_t n) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    out[i] = static_cast<U>(in[i] % 2);
  }
}

} // namespace nvbench
