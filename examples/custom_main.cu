// Hooks in main: an option of one's own, and an object that outlives every benchmark.
#include <nvbench/nvbench.cuh>
#include <nvbench/test_kernels.cuh>

double spin_seconds = 20e-6;

/// Takes `--slow` out of the arguments before the framework sees them.
void take_own_options(std::vector<std::string> &args) {
  if (const auto found = std::find(args.begin(), args.end(), "--slow"); found != args.end()) {
    spin_seconds = 200e-6;
    args.erase(found);
  }
}

/// Stands for a memory pool or a library's handle.
struct environment {
  environment() { std::cerr << "The environment is up.\n"; }
  environment(const environment &) = delete;
  environment &operator=(const environment &) = delete;
  ~environment() { std::cerr << "The environment is down.\n"; }
};

void spin(nvbench::state &state) {
  state.exec([](nvbench::launch &launch) {
    nvbench::sleep_kernel<<<1, 1, 0, launch.get_stream()>>>(spin_seconds);
  });
}
NVBENCH_BENCH(spin);

#undef NVBENCH_MAIN_INITIALIZE_CUSTOM_POST
#define NVBENCH_MAIN_INITIALIZE_CUSTOM_POST(argc, argv) const environment shared_environment
#undef NVBENCH_MAIN_CUSTOM_ARGS_HANDLER
#define NVBENCH_MAIN_CUSTOM_ARGS_HANDLER(args) take_own_options(args)
NVBENCH_MAIN
