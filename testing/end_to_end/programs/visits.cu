// States whose times and faults depend on which visit, and which process, it is.
#include "host_support.hpp"

#include <nvbench/test_kernels.cuh>

#include <cmath>
#include <fstream>
#include <iostream>
#include <set>

namespace {

/// What the visits so far have left in the trail.
struct past {
  past() {
    std::ifstream trail{std::getenv("TRAIL")};
    std::set<int> others;
    for (int process = 0, us = 0; trail >> process >> us; ++visits) {
      others.insert(process);
    }
    others.erase(getpid());
    processes = others.size();
  }
  std::size_t visits = 0;
  std::size_t processes = 0;
};

/// The number at that place in a variable's list; its last if that is shorter.
double listed(const char *variable, std::size_t place, double fallback) {
  const char *text = std::getenv(variable);
  for (char *end = nullptr; text != nullptr && *text != '\0'; text = end) {
    fallback = std::strtod(text, &end);
    if (place-- == 0) {
      break;
    }
  }
  return fallback;
}

bool is_listed(const char *variable, std::int64_t wanted) {
  return listed(variable, 0, -1) <= static_cast<double>(wanted) &&
         static_cast<double>(wanted) <= listed(variable, 1, -1);
}

[[maybe_unused]] const bool has_input = std::getenv("READ_INPUT") != nullptr && std::cin.ignore(99);

/// `FACTORS` lists one for each process. `SIGNAL_AT` holds a visit's number and a signal. `WRONG`,
/// `TOO_WIDE`, and `ONLY` for those that the factors apply to, hold a range of `Us`.
void sleeps(nvbench::state &state) {
  const past before;
  const auto us = state.get_int64("Us");
  leave_trail(std::to_string(getpid()) + " " + std::to_string(us));
  if (listed("SIGNAL_AT", 0, -1) == static_cast<double>(before.visits)) {
    raise_in_run(static_cast<int>(listed("SIGNAL_AT", 1, 0)));
    pause();
  }
  const bool has_factor = std::getenv("ONLY") == nullptr || is_listed("ONLY", us);
  const double seconds = 1e-6 * static_cast<double>(us * state.get_int64("Scale")) *
                         (has_factor ? listed("FACTORS", before.processes, 1) : 1);
  const unsigned threads = is_listed("TOO_WIDE", us) ? 2048 : 1;
  state.add_element_count(1000);
  if (std::getenv("OWN_FIGURE") != nullptr) {
    auto &own = state.add_summary("own");
    own.set_string("name", "Own");
    own.set_int64("value", std::llround(1e9 * seconds) + static_cast<long>(before.visits));
  }
  state.exec([&](nvbench::launch &launch) {
    nvbench::sleep_kernel<<<1, threads, 0, launch.get_stream()>>>(seconds);
    if (std::getenv("OWN_CHECK") != nullptr && cudaPeekAtLastError() != cudaSuccess) {
      throw std::runtime_error{cudaGetErrorString(cudaGetLastError())};
    }
  });
  state.verify("the result", [&] { return !is_listed("WRONG", us); });
}
NVBENCH_BENCH(sleeps).add_int64_axis("Us", {100}).add_int64_axis("Scale", {1});

} // namespace
