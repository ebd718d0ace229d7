// A launcher that waits for the device, as most library calls that return a value do.
#include <nvbench/nvbench.cuh>
#include <nvbench/test_kernels.cuh>

#include "device_buffer.cuh"

void copy_and_read_back(nvbench::state &state) {
  constexpr std::size_t elements = 1 << 22;
  const device_buffer<int> in{elements};
  const device_buffer<int> out{elements};
  int first = 0;

  // The launcher's host time counts in GPU Time, and there is no batch measurement.
  state.exec(nvbench::exec_tag::sync, [&](nvbench::launch &launch) {
    nvbench::mod2_kernel<<<1024, 256, 0, launch.get_stream()>>>(in.data(), out.data(), elements);
    NVBENCH_CUDA_CALL(cudaMemcpyAsync(&first, out.data(), sizeof first, cudaMemcpyDeviceToHost,
                                      launch.get_stream()));
    NVBENCH_CUDA_CALL(cudaStreamSynchronize(launch.get_stream()));
  });
}
NVBENCH_BENCH(copy_and_read_back);
