#define NVBENCH_LEAN_HEADERS
#include <nvbench/nvbench.cuh>

void count(nvbench::state &state) {
  volatile int counter = 0;
  state.exec([&](nvbench::launch &) { counter = counter + 1; });
}
NVBENCH_BENCH(count).set_is_cpu_only(true).set_timeout(0.05);
