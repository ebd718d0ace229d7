#define NVBENCH_LEAN_HEADERS
#include <nvbench/nvbench.cuh>

#include <cstdlib>

void crash(nvbench::state &) { std::abort(); }
NVBENCH_BENCH(crash).set_is_cpu_only(true);
