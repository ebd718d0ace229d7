// Adding a column of one's own, and showing or hiding built-in ones.
#include <nvbench/nvbench.cuh>
#include <nvbench/test_kernels.cuh>

void overshoot(nvbench::state &state) {
  const double asked = state.get_float64("Seconds");
  state.exec([&](nvbench::launch &launch) {
    nvbench::sleep_kernel<<<1, 1, 0, launch.get_stream()>>>(asked);
  });
  if (state.is_skipped()) {
    return;
  }

  const double measured = state.get_summary("nv/cold/time/gpu/mean").get_float64("value");
  auto &excess = state.add_summary("overshoot");
  excess.set_string("name", "Overshoot");
  excess.set_string("description", "Measured time less the time asked for");
  excess.set_string("hint", "duration");
  excess.set_float64("value", measured - asked);

  state.get_summary("nv/cold/time/gpu/median").remove_value("hide");
  state.get_summary("nv/cold/time/cpu/stdev/relative").set_string("hide", "");
}
NVBENCH_BENCH(overshoot).add_float64_axis("Seconds", {1e-5, 1e-4});
