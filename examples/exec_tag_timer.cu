// Keeping per-launch set-up out of the time, for a kernel that overwrites its input.
#include <nvbench/nvbench.cuh>
#include <nvbench/test_kernels.cuh>

#include "device_buffer.cuh"

void in_place(nvbench::state &state) {
  constexpr std::size_t elements = 1 << 22;
  const device_buffer<int> data{elements};

  state.exec(nvbench::exec_tag::timer, [&](nvbench::launch &launch, auto &timer) {
    NVBENCH_CUDA_CALL(cudaMemsetAsync(data.data(), 3, elements * sizeof(int), launch.get_stream()));

    timer.start();
    nvbench::mod2_kernel<<<1024, 256, 0, launch.get_stream()>>>(data.data(), data.data(), elements);
    timer.stop();
  });
}
NVBENCH_BENCH(in_place);
