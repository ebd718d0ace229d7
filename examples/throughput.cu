// Declaring the work of one launch adds the Elem/s, GlobalMem BW and BWUtil columns.
#include <nvbench/nvbench.cuh>
#include <nvbench/test_kernels.cuh>

#include "device_buffer.cuh"

void copy(nvbench::state &state) {
  const auto elements = static_cast<std::size_t>(state.get_int64("Elements"));
  const device_buffer<int> in{elements};
  const device_buffer<int> out{elements};

  state.add_element_count(elements);
  state.add_global_memory_reads<int>(elements, "Size");
  state.add_global_memory_writes<int>(elements);

  state.exec([&](nvbench::launch &launch) {
    nvbench::copy_kernel<<<1024, 256, 0, launch.get_stream()>>>(in.data(), out.data(), elements);
  });
}
NVBENCH_BENCH(copy).add_int64_power_of_two_axis("Elements", {20, 24});
