// Timing host code. This needs no GPU, no driver and no nvcc.
#include <nvbench/nvbench.cuh>

#include <random>

void sort(nvbench::state &state) {
  const auto elements = static_cast<std::size_t>(state.get_int64("Elements"));
  std::vector<unsigned> shuffled(elements);
  std::iota(shuffled.begin(), shuffled.end(), 0U);
  std::shuffle(shuffled.begin(), shuffled.end(), std::mt19937{1});
  std::vector<unsigned> keys;

  state.add_element_count(elements);
  state.exec(nvbench::exec_tag::timer, [&](nvbench::launch &, auto &timer) {
    keys = shuffled;
    timer.start();
    std::sort(keys.begin(), keys.end());
    timer.stop();
  });
}
// A host shares its cores, so ask for less precision and wait less long than on a GPU.
NVBENCH_BENCH(sort)
    .set_is_cpu_only(true)
    .add_int64_power_of_two_axis("Elements", {10, 14})
    .set_precision(0.02)
    .set_timeout(2);
