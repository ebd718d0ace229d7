// Sweeping compile-time values: enumerators and integers as type axes.
#include <nvbench/nvbench.cuh>

#include "device_buffer.cuh"

enum class direction { forward, backward };

NVBENCH_DECLARE_ENUM_TYPE_STRINGS(
    direction, [](direction value) { return value == direction::forward ? "forward" : "backward"; },
    [](direction value) {
      return value == direction::forward ? "ascending addresses" : "descending addresses";
    })

template <direction Direction, int ItemsPerThread>
__global__ void fill(int *out, int count) {
  const int first =
      static_cast<int>(blockIdx.x * blockDim.x) * ItemsPerThread + static_cast<int>(threadIdx.x);
#pragma unroll
  for (int item = 0; item < ItemsPerThread; ++item) {
    const int i = first + item * static_cast<int>(blockDim.x);
    out[Direction == direction::forward ? i : count - 1 - i] = i;
  }
}

template <direction Direction, int ItemsPerThread>
void fill_order(
    nvbench::state &state,
    nvbench::type_list<nvbench::enum_type<Direction>, nvbench::enum_type<ItemsPerThread>>) {
  constexpr int count = 1 << 24;
  constexpr int threads = 256;
  const device_buffer<int> out{count};

  state.exec([&](nvbench::launch &launch) {
    fill<Direction, ItemsPerThread>
        <<<count / threads / ItemsPerThread, threads, 0, launch.get_stream()>>>(out.data(), count);
  });
}
using directions = nvbench::enum_type_list<direction::forward, direction::backward>;
using item_counts = nvbench::enum_type_list<1, 4, 16>;
NVBENCH_BENCH_TYPES(fill_order, NVBENCH_TYPE_AXES(directions, item_counts))
    .set_type_axes_names({"Direction", "ItemsPerThread"});
