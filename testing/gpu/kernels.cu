#include "kernels.hpp"

#include <nvbench/cuda_call.cuh>
#include <nvbench/test_kernels.cuh>

namespace gpu_check {
namespace {

constexpr int threads = 256;
constexpr int blocks_per_sm = 8;

struct large_arguments {
  char bytes[4000];
};

__global__ void empty_kernel() {}

__global__ void large_arguments_kernel(large_arguments) {}

__global__ void timer_steps_kernel(std::uint64_t *steps, std::size_t count) {
  const auto nanoseconds = [] {
    std::uint64_t now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
  };
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t before = nanoseconds();
    std::uint64_t now = before;
    while (now == before) {
      now = nanoseconds();
    }
    steps[i] = now - before;
  }
}

// The map is chaotic on [-2, 2], so the bits keep changing, which is what draws power.
__global__ void burn_kernel(float offset, float *never_written) {
  constexpr int chains = 8;
  float values[chains];
  for (int chain = 0; chain < chains; ++chain) {
    values[chain] = static_cast<float>(threadIdx.x * chains + chain) / (threads * chains);
  }
#pragma unroll 16
  for (int round = 0; round < 6400; ++round) {
    for (float &value : values) {
      value = fmaf(value, value, offset);
    }
  }
  float sum = 0;
  for (const float value : values) {
    sum += value;
  }
  if (sum > 4 * chains) {
    *never_written = sum;
  }
}

__global__ void link_chain_kernel(chain_link *links, unsigned count) {
  constexpr unsigned prime_stride = 7919;
  if (const unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count) {
    links[i].next = (i + prime_stride) % count;
  }
}

__global__ void chase_kernel(chain_link *links, unsigned hops) {
  unsigned at = 0;
  for (unsigned hop = 0; hop < hops; ++hop) {
    at = __ldcg(&links[at].next);
  }
  links->chase_end = at;
}

__global__ void read_kernel(uint4 *words, std::size_t count) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  unsigned bits = 0;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += stride) {
    const uint4 word = __ldcg(words + i);
    bits |= word.x | word.y | word.z | word.w;
  }
  // No link's index has its top bit set, but the compiler must keep the loads to find that out.
  if (bits == ~0U) {
    words->w = bits;
  }
}

void check_launch() { NVBENCH_CUDA_CALL(cudaGetLastError()); }

} // namespace

void launch_sleep(cudaStream_t stream, double seconds) {
  nvbench::sleep_kernel<<<1, 1, 0, stream>>>(seconds);
  check_launch();
}

void launch_copy(cudaStream_t stream, const int *in, double *out, std::size_t count) {
  nvbench::copy_kernel<<<3, threads, 0, stream>>>(in, out, count);
  check_launch();
}

void launch_mod2(cudaStream_t stream, const int *in, double *out, std::size_t count) {
  nvbench::mod2_kernel<<<3, threads, 0, stream>>>(in, out, count);
  check_launch();
}

void launch_empty(cudaStream_t stream) {
  empty_kernel<<<1, 1, 0, stream>>>();
  check_launch();
}

void launch_with_large_arguments(cudaStream_t stream) {
  large_arguments_kernel<<<1, 1, 0, stream>>>(large_arguments{});
  check_launch();
}

void launch_timer_steps(cudaStream_t stream, std::uint64_t *steps, std::size_t count) {
  timer_steps_kernel<<<1, 1, 0, stream>>>(steps, count);
  check_launch();
}

void launch_burn(cudaStream_t stream, int sm_count) {
  burn_kernel<<<sm_count * blocks_per_sm, threads, 0, stream>>>(-1.9F, nullptr);
  check_launch();
}

void launch_link_chain(cudaStream_t stream, chain_link *links, unsigned count) {
  link_chain_kernel<<<(count + threads - 1) / threads, threads, 0, stream>>>(links, count);
  check_launch();
}

void launch_chase(cudaStream_t stream, chain_link *links, unsigned hops) {
  chase_kernel<<<1, 1, 0, stream>>>(links, hops);
  check_launch();
}

void launch_read(cudaStream_t stream, chain_link *links, unsigned count, int sm_count) {
  read_kernel<<<sm_count * blocks_per_sm, threads, 0, stream>>>(
      reinterpret_cast<uint4 *>(links), count * sizeof(chain_link) / sizeof(uint4));
  check_launch();
}

} // namespace gpu_check
