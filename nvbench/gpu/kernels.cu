#include <nvbench/gpu/kernels.hpp>

#include <nvbench/cuda_call.cuh>

#include <cuda_runtime.h>

namespace nvbench::gpu {

static __device__ std::uint64_t device_nanoseconds() {
  std::uint64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

struct clock_stamp {
  std::uint64_t nanoseconds;
  long long cycles;
  unsigned sm;
};

/// Reads both clocks just as the timer steps to a value of at least `earliest`.
static __device__ clock_stamp stamp_at_timer_step(std::uint64_t earliest) {
  const std::uint64_t before = device_nanoseconds();
  clock_stamp stamp{before, 0, 0};
  while (stamp.nanoseconds == before || stamp.nanoseconds < earliest) {
    stamp.nanoseconds = device_nanoseconds();
  }
  stamp.cycles = clock64();
  asm volatile("mov.u32 %0, %%smid;" : "=r"(stamp.sm));
  return stamp;
}

__global__ void gate_kernel(volatile gate_flags *flags, std::uint64_t ticket,
                            std::uint64_t limit_ns) {
  const std::uint64_t start = device_nanoseconds();
  while (flags->opened < ticket) {
    if (limit_ns != 0 && device_nanoseconds() - start > limit_ns) {
      flags->expired = ticket;
      __threadfence_system();
      return;
    }
  }
}

__global__ void flush_kernel(uint4 *buffer, std::size_t count) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  unsigned bits = 0;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += stride) {
    const uint4 word = __ldcg(buffer + i);
    bits |= word.x | word.y | word.z | word.w;
  }
  // Never true for the fill byte, but the compiler must keep the loads to find that out.
  if (bits == ~0U) {
    buffer->x = bits;
  }
}

// Both ends of the window sit on a step of the timer, so a coarse timer costs no accuracy. The
// thread is busy throughout, so the device's idle gaps cannot look like a slow clock.
__global__ void clock_kernel(volatile clock_reading *reading, std::uint64_t window_ns) {
  constexpr int most_rounds = 16;
  clock_stamp first{};
  clock_stamp last{};
  // One piece of code takes both ends, after a round that fetches it, so their delays cancel. SMs
  // count cycles apart, so a window in which the thread was moved to another is taken again.
#pragma unroll 1
  for (int round = 0; round < 3 || (first.sm != last.sm && round < most_rounds); ++round) {
    first = last;
    last = stamp_at_timer_step(round < 2 ? 0 : first.nanoseconds + window_ns);
  }
  reading->cycles = static_cast<std::uint64_t>(last.cycles - first.cycles);
  reading->nanoseconds = last.nanoseconds - first.nanoseconds;
  __threadfence_system();
}

__global__ void empty_kernel() {}

namespace {

template <typename Kernel>
void preload(Kernel *kernel) {
  cudaFuncAttributes attributes{};
  NVBENCH_CUDA_CALL(cudaFuncGetAttributes(&attributes, kernel));
}

// Unlike <<<>>>, this reports its own error and leaves the user's last error alone.
template <typename... Parameters>
void launch(void (*kernel)(Parameters...), int blocks, int threads, cudaStream_t stream,
            Parameters... arguments) {
  void *pointers[] = {&arguments..., nullptr}; // An array cannot be empty.
  NVBENCH_CUDA_CALL(cudaLaunchKernel(reinterpret_cast<const void *>(kernel),
                                     dim3(static_cast<unsigned>(blocks)),
                                     dim3(static_cast<unsigned>(threads)), pointers, 0, stream));
}

} // namespace

void preload_kernels() {
  preload(gate_kernel);
  preload(flush_kernel);
  preload(clock_kernel);
  preload(empty_kernel);
}

// Asking the kernels themselves would make a context on the device.
int kernel_ptx_version(int sm_version) {
  const int architectures[] = {__CUDA_ARCH_LIST__};
  int newest = 0;
  for (const int architecture : architectures) {
    if (architecture <= sm_version && architecture > newest) {
      newest = architecture;
    }
  }
  return newest;
}

void launch_gate(cudaStream_t stream, gate_flags *flags, std::uint64_t ticket,
                 std::uint64_t limit_ns) {
  launch(gate_kernel, 1, 1, stream, static_cast<volatile gate_flags *>(flags), ticket, limit_ns);
}

void launch_flush(cudaStream_t stream, void *buffer, std::size_t bytes, int sm_count) {
  // Each thread has one load in flight, so it takes full SMs to fill the memory bus.
  constexpr int blocks_per_sm = 8;
  constexpr int threads = 256;
  launch(flush_kernel, sm_count * blocks_per_sm, threads, stream, static_cast<uint4 *>(buffer),
         bytes / sizeof(uint4));
}

void launch_clock_probe(cudaStream_t stream, clock_reading *reading, std::uint64_t window_ns) {
  launch(clock_kernel, 1, 1, stream, static_cast<volatile clock_reading *>(reading), window_ns);
}

void launch_empty(cudaStream_t stream) { launch(empty_kernel, 1, 1, stream); }

} // namespace nvbench::gpu
