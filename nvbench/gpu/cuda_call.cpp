#include <nvbench/cuda_call.cuh>

#include <nvbench/gpu/runtime.hpp>

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace nvbench::detail {
namespace {

std::string describe_failure(std::string_view error, call_site site) {
  const std::string_view path = site.file;
  return fmt::format("{} in {} at {}:{}.", error, site.call,
                     path.substr(path.find_last_of('/') + 1), site.line);
}

} // namespace

void check_cuda_call(cudaError_t result, call_site site) {
  if (result != cudaSuccess) {
    throw std::runtime_error{describe_failure(gpu::describe(result), site)};
  }
}

void check_driver_call(int result, call_site site) {
  // The driver's and the runtime's codes are numbered alike, and the driver is not linked.
  if (result != 0) {
    const auto *meaning = cudaGetErrorString(static_cast<cudaError_t>(result));
    throw std::runtime_error{
        describe_failure(fmt::format("CUDA driver error {} ({})", result, meaning), site)};
  }
}

void check_cuda_call_or_exit(cudaError_t result, call_site site) noexcept {
  if (result != cudaSuccess) {
    std::fputs((describe_failure(gpu::describe(result), site) + '\n').c_str(), stderr);
    std::exit(EXIT_FAILURE);
  }
}

} // namespace nvbench::detail
