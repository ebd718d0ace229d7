#pragma once

#include <nvbench/config.cuh>
#include <nvbench/detail/cuda_types.cuh>

namespace nvbench::detail {

struct call_site {
  const char *file;
  int line;
  const char *call;
};

/// Throws `std::runtime_error` unless `result` is success.
NVBENCH_API void check_cuda_call(cudaError_t result, call_site site);
NVBENCH_API void check_driver_call(int result, call_site site);

/// Prints the error and ends the process unless `result` is success.
NVBENCH_API void check_cuda_call_or_exit(cudaError_t result, call_site site) noexcept;

} // namespace nvbench::detail

#define NVBENCH_CUDA_CALL(...)                                                                     \
  ::nvbench::detail::check_cuda_call((__VA_ARGS__), {__FILE__, __LINE__, #__VA_ARGS__})

#define NVBENCH_CUDA_CALL_NOEXCEPT(...)                                                            \
  ::nvbench::detail::check_cuda_call_or_exit((__VA_ARGS__), {__FILE__, __LINE__, #__VA_ARGS__})

#define NVBENCH_DRIVER_API_CALL(...)                                                               \
  ::nvbench::detail::check_driver_call(static_cast<int>(__VA_ARGS__),                              \
                                       {__FILE__, __LINE__, #__VA_ARGS__})
