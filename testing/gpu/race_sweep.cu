// The sweep that is built against this framework and against NVIDIA's NVBench, and then raced.
#include "../../examples/device_buffer.cuh"
#include "race_kernels.hpp"

#include <nvbench/nvbench.cuh>

namespace {

template <typename T>
struct random_buffer : device_buffer<T> {
  explicit random_buffer(std::size_t count) : device_buffer<T>{count} {
    race::fill_randomly(this->data(), count);
  }
};

void spin(nvbench::state &state) {
  const auto nanoseconds = 1000 * static_cast<std::uint64_t>(state.get_int64("Microseconds"));
  state.exec([&](nvbench::launch &launch) { race::spin(launch.get_stream(), nanoseconds); });
}
NVBENCH_BENCH(spin).add_int64_axis("Microseconds", {2, 20, 200, 10'000});

void copy(nvbench::state &state) {
  const auto count = static_cast<std::size_t>(state.get_int64("Words"));
  const random_buffer<std::uint32_t> in{count};
  const device_buffer<std::uint32_t> out{count};
  state.exec([&](nvbench::launch &launch) {
    race::copy(launch.get_stream(), in.data(), out.data(), count);
  });
}
NVBENCH_BENCH(copy).add_int64_power_of_two_axis("Words", {16, 22, 28});

/// With `waits`, each launch ends as Thrust's algorithms do: by copying a result to the host.
template <auto Algorithm>
void run_cub(nvbench::state &state, bool waits) {
  const auto count = static_cast<int>(state.get_int64("Words"));
  const random_buffer<std::uint32_t> in(count);
  const device_buffer<std::uint32_t> out(count);
  std::size_t bytes = 0;
  NVBENCH_CUDA_CALL(Algorithm(nullptr, nullptr, bytes, in.data(), out.data(), count));
  const device_buffer<char> scratch{bytes};
  const auto queue = [&](nvbench::launch &launch) {
    NVBENCH_CUDA_CALL(
        Algorithm(launch.get_stream(), scratch.data(), bytes, in.data(), out.data(), count));
  };
  if (!waits) {
    state.exec(queue);
    return;
  }
  state.exec(nvbench::exec_tag::sync, [&](nvbench::launch &launch) {
    queue(launch);
    std::uint32_t first = 0;
    NVBENCH_CUDA_CALL(cudaMemcpyAsync(&first, out.data(), sizeof first, cudaMemcpyDeviceToHost,
                                      launch.get_stream()));
    NVBENCH_CUDA_CALL(cudaStreamSynchronize(launch.get_stream()));
  });
}

void sum(nvbench::state &state) { run_cub<race::sum>(state, false); }
NVBENCH_BENCH(sum).add_int64_power_of_two_axis("Words", {18, 26});

void sum_sync(nvbench::state &state) { run_cub<race::sum>(state, true); }
NVBENCH_BENCH(sum_sync).add_int64_power_of_two_axis("Words", {22});

void sort(nvbench::state &state) { run_cub<race::sort>(state, false); }
NVBENCH_BENCH(sort).add_int64_power_of_two_axis("Words", {18, 25});

void sort_sync(nvbench::state &state) { run_cub<race::sort>(state, true); }
NVBENCH_BENCH(sort_sync).add_int64_power_of_two_axis("Words", {22});

void matrix(nvbench::state &state) {
  const auto side = static_cast<int>(state.get_int64("Side"));
  const auto count = static_cast<std::size_t>(side) * side;
  const random_buffer<float> left{count};
  const random_buffer<float> right{count};
  const device_buffer<float> out{count};
  state.exec([&](nvbench::launch &launch) {
    race::multiply(launch.get_stream(), left.data(), right.data(), out.data(), side);
  });
}
NVBENCH_BENCH(matrix).add_int64_axis("Side", {128, 768, 2560});

} // namespace

NVBENCH_MAIN
