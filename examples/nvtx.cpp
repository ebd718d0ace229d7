// Ranges and names that Nsight Systems shows. The framework adds those of benchmarks and states.
#include <nvbench/nvbench.cuh>
#include <nvbench/nvtx.cuh>

#include <random>

namespace nvtx = nvbench::nvtx;

std::vector<unsigned> random_keys(std::size_t count) {
  const nvtx::scoped_range range{"make keys"};
  std::vector<unsigned> keys(count);
  std::generate(keys.begin(), keys.end(), std::minstd_rand{1});
  return keys;
}

void median(nvbench::state &state) {
  nvtx::name_this_thread("benchmarks");
  const auto input = random_keys(1 << 14);
  std::vector<unsigned> keys;
  state.exec([&](nvbench::launch &) {
    keys = input;
    const nvtx::scoped_range range{"select", nvtx::color{0x76b900}};
    std::nth_element(keys.begin(), keys.begin() + (1 << 13), keys.end());
  });
  nvtx::mark("measured");
}
NVBENCH_BENCH(median).set_is_cpu_only(true).set_precision(0.02).set_timeout(2);
