// Is a hand-written sum worth having? A shared-memory tree with atomics, against CUB's.
#include <nvbench/nvbench.cuh>

#include "device_buffer.cuh"

#include <cub/device/device_reduce.cuh>

constexpr int block_size = 256;

__global__ void naive_sum(const float *in, float *total, int count) {
  __shared__ float partial[block_size];
  const int thread = static_cast<int>(threadIdx.x);
  const int i = static_cast<int>(blockIdx.x) * block_size + thread;
  partial[thread] = i < count ? in[i] : 0.0F;
  for (int half = block_size / 2; half > 0; half /= 2) {
    __syncthreads();
    if (thread < half) {
      partial[thread] += partial[thread + half];
    }
  }
  if (thread == 0) {
    atomicAdd(total, partial[0]);
  }
}

void sum(nvbench::state &state) {
  const auto elements = static_cast<std::size_t>(state.get_int64("Elements"));
  const auto count = static_cast<int>(elements);
  const device_buffer<float> in{elements};
  const device_buffer<float> total{1};
  state.add_element_count(elements);
  state.add_global_memory_reads<float>(elements);

  if (state.get_string("Kernel") == "naive") {
    state.exec([&](nvbench::launch &launch) {
      NVBENCH_CUDA_CALL(cudaMemsetAsync(total.data(), 0, sizeof(float), launch.get_stream()));
      naive_sum<<<(count + block_size - 1) / block_size, block_size, 0, launch.get_stream()>>>(
          in.data(), total.data(), count);
    });
    return;
  }

  std::size_t scratch_bytes = 0;
  NVBENCH_CUDA_CALL(cub::DeviceReduce::Sum(nullptr, scratch_bytes, in.data(), total.data(), count));
  const device_buffer<char> scratch{scratch_bytes};
  state.exec([&](nvbench::launch &launch) {
    NVBENCH_CUDA_CALL(cub::DeviceReduce::Sum(scratch.data(), scratch_bytes, in.data(), total.data(),
                                             count, launch.get_stream()));
  });
}
NVBENCH_BENCH(sum)
    .add_string_axis("Kernel", {"naive", "cub"})
    .add_int64_power_of_two_axis("Elements", {16, 20, 24, 28});
