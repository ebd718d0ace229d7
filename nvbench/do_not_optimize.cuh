#pragma once

#include <nvbench/config.cuh>

#ifdef __CUDACC__
#define NVBENCH_DETAIL_HOST_DEVICE __host__ __device__
#else
#define NVBENCH_DETAIL_HOST_DEVICE
#endif

namespace nvbench {

/// Makes the compiler compute `value`, in host or device code. On the host it must also assume
/// that any memory it could reach from there, `value`'s own included, was read and changed.
template <typename T>
NVBENCH_DETAIL_HOST_DEVICE NVBENCH_DETAIL_INLINE void do_not_optimize(const T &value) {
#ifdef __CUDA_ARCH__
  // An empty asm statement is gone before ptxas removes dead code. So each word decides on a
  // harmless store, by a comparison with an address that is not known until the code is loaded.
  static volatile unsigned sink;
  unsigned words[(sizeof(T) + sizeof(unsigned) - 1) / sizeof(unsigned)] = {};
  memcpy(words, &value, sizeof(T));
  for (const unsigned word : words) {
    if (word == static_cast<unsigned>(reinterpret_cast<unsigned long long>(&sink))) {
      sink = sink + word;
    }
  }
#else
  asm volatile("" : : "r"(__builtin_addressof(value)) : "memory");
#endif
}

} // namespace nvbench
