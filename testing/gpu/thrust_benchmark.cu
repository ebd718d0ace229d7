// The commonest deadlock behind a gate: a Thrust call, which allocates, waits and frees.
#include <examples/device_buffer.cuh>
#include <nvbench/nvbench.cuh>

#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

void untagged_thrust(nvbench::state &state) {
  constexpr std::size_t count = 1 << 20;
  const device_buffer<int> in{count};
  state.exec([&](nvbench::launch &launch) {
    static_cast<void>(
        thrust::reduce(thrust::cuda::par.on(launch.get_stream()), in.data(), in.data() + count));
  });
}
NVBENCH_BENCH(untagged_thrust);
