// Leaving out combinations that make no sense, at run time or before they are compiled.
#include <nvbench/nvbench.cuh>
#include <nvbench/test_kernels.cuh>

#include "device_buffer.cuh"

template <typename In, typename Out>
void widen(nvbench::state &state, nvbench::type_list<In, Out>) {
  const auto elements = static_cast<std::size_t>(state.get_int64("Elements"));
  if (elements * (sizeof(In) + sizeof(Out)) >
      state.get_device()->get_global_memory_usage().bytes_free) {
    state.skip("The buffers do not fit in device memory.");
    return;
  }
  const device_buffer<In> in{elements};
  const device_buffer<Out> out{elements};

  state.exec([&](nvbench::launch &launch) {
    nvbench::copy_kernel<<<1024, 256, 0, launch.get_stream()>>>(in.data(), out.data(), elements);
  });
}

// This overload is the better match for equal types, so their kernels are never compiled.
template <typename T>
void widen(nvbench::state &state, nvbench::type_list<T, T>) {
  state.skip("The types are the same.");
}

using inputs = nvbench::type_list<nvbench::int16_t, nvbench::int32_t>;
using outputs = nvbench::type_list<nvbench::int32_t, nvbench::int64_t>;
NVBENCH_BENCH_TYPES(widen, NVBENCH_TYPE_AXES(inputs, outputs))
    .set_type_axes_names({"In", "Out"})
    .add_int64_power_of_two_axis("Elements", {22, 40});
