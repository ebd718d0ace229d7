// Sweeping parameters: a benchmark runs once for each combination of its axes' values.
#include <nvbench/nvbench.cuh>
#include <nvbench/test_kernels.cuh>

#include "device_buffer.cuh"

// Value axes are read at run time, and `--axis` can give them any value.
void copy_shape(nvbench::state &state) {
  const auto elements = static_cast<std::size_t>(state.get_int64("Elements"));
  const auto block_size = static_cast<unsigned>(state.get_int64("BlockSize"));
  const unsigned blocks = state.get_string("Grid") == "small" ? 64 : 1024;
  const device_buffer<int> in{elements};
  const device_buffer<int> out{elements};

  state.exec([&](nvbench::launch &launch) {
    nvbench::copy_kernel<<<blocks, block_size, 0, launch.get_stream()>>>(in.data(), out.data(),
                                                                         elements);
  });
}
NVBENCH_BENCH(copy_shape)
    .add_int64_power_of_two_axis("Elements", nvbench::range(20, 24, 4))
    .add_int64_axis("BlockSize", {128, 256})
    .add_string_axis("Grid", {"small", "large"});

void spin(nvbench::state &state) {
  const double seconds = state.get_float64("Duration (us)") * 1e-6;
  state.exec([&](nvbench::launch &launch) {
    nvbench::sleep_kernel<<<1, 1, 0, launch.get_stream()>>>(seconds);
  });
}
NVBENCH_BENCH(spin).add_float64_axis("Duration (us)", nvbench::range(25.0, 100.0, 25.0));

// Type axes are compiled in, and `--axis` picks a subset.
template <typename In, typename Out>
void convert(nvbench::state &state, nvbench::type_list<In, Out>) {
  constexpr std::size_t elements = 1 << 22;
  const device_buffer<In> in{elements};
  const device_buffer<Out> out{elements};

  state.exec([&](nvbench::launch &launch) {
    nvbench::copy_kernel<<<1024, 256, 0, launch.get_stream()>>>(in.data(), out.data(), elements);
  });
}
using inputs = nvbench::type_list<nvbench::int8_t, nvbench::int32_t>;
using outputs = nvbench::type_list<nvbench::float32_t, nvbench::float64_t>;
NVBENCH_BENCH_TYPES(convert, NVBENCH_TYPE_AXES(inputs, outputs)).set_type_axes_names({"In", "Out"});
