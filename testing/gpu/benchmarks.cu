// An ordinary benchmark program, which the device tests and the experiments drive by its flags.
#include "kernels.hpp"

#include <examples/device_buffer.cuh>
#include <nvbench/nvbench.cuh>
#include <nvbench/test_kernels.cuh>

#include <chrono>
#include <cstdlib>
#include <string>
#include <thread>

namespace {

constexpr double short_spin_seconds = 100e-6;

void spin_on(cudaStream_t stream, double seconds = short_spin_seconds) {
  nvbench::sleep_kernel<<<1, 1, 0, stream>>>(seconds);
}

/// Times `work(stream)` in the way that the Method axis names.
template <typename Work>
void exec_by_method(nvbench::state &state, const Work &work) {
  const auto &method = state.get_string("Method");
  if (method == "sync") {
    state.exec(nvbench::exec_tag::sync, [&](nvbench::launch &launch) {
      work(launch.get_stream());
      NVBENCH_CUDA_CALL(cudaStreamSynchronize(launch.get_stream()));
    });
  } else if (method == "timer") {
    state.exec(nvbench::exec_tag::timer, [&](nvbench::launch &launch, auto &timer) {
      timer.start();
      work(launch.get_stream());
      timer.stop();
    });
  } else {
    state.exec([&](nvbench::launch &launch) {
      work(method == "stream0" ? cudaStreamLegacy : launch.get_stream().get_stream());
    });
  }
}

void spin(nvbench::state &state) {
  // This stands for a slower build, whose states have the same names.
  const char *slowdown = std::getenv("SPIN_FACTOR");
  const double seconds = 1e-6 * static_cast<double>(state.get_int64("Microseconds")) *
                         (slowdown != nullptr ? std::stod(slowdown) : 1);
  exec_by_method(state, [&](cudaStream_t stream) { spin_on(stream, seconds); });
}
NVBENCH_BENCH(spin).add_string_axis("Method", {"plain"}).add_int64_axis("Microseconds", {100});

void copy(nvbench::state &state) {
  const auto count = static_cast<std::size_t>(state.get_int64("KiB")) * 1024 / sizeof(double);
  const device_buffer<double> in{count};
  const device_buffer<double> out{count};
  const int blocks = 8 * state.get_device()->get_number_of_sms();
  exec_by_method(state, [&](cudaStream_t stream) {
    nvbench::copy_kernel<<<blocks, 256, 0, stream>>>(in.data(), out.data(), count);
  });
}
NVBENCH_BENCH(copy).add_string_axis("Method", {"plain"}).add_int64_axis("KiB", {4096});

void rotated_copy(nvbench::state &state) {
  constexpr std::size_t bytes = std::size_t{1} << 20U;
  constexpr std::size_t count = bytes / sizeof(double);
  nvbench::rotation copies{state, 2 * bytes, [] { return device_buffer<double>{2 * count}; }};
  const int blocks = 8 * state.get_device()->get_number_of_sms();
  state.exec([&](nvbench::launch &launch) {
    double *const in = copies.next().data();
    nvbench::copy_kernel<<<blocks, 256, 0, launch.get_stream()>>>(in, in + count, count);
  });
}
NVBENCH_BENCH(rotated_copy);

/// The same copy by other means, for counters.
void split_copy(nvbench::state &state) {
  constexpr std::size_t count = (std::size_t{256} << 20U) / sizeof(double);
  const device_buffer<double> in{count};
  const device_buffer<double> out{count};
  const int blocks = 8 * state.get_device()->get_number_of_sms();
  const auto parts = static_cast<std::size_t>(state.get_int64("Kernels"));
  state.exec(nvbench::exec_tag::no_batch, [&](nvbench::launch &launch) {
    if (parts == 0) {
      NVBENCH_CUDA_CALL(cudaMemcpyAsync(out.data(), in.data(), count * sizeof(double),
                                        cudaMemcpyDeviceToDevice, launch.get_stream()));
    }
    for (std::size_t part = 0; part < parts; ++part) {
      const std::size_t first = part * (count / parts);
      nvbench::copy_kernel<<<blocks, 256, 0, launch.get_stream()>>>(
          in.data() + first, out.data() + first, count / parts);
    }
  });
}
NVBENCH_BENCH(split_copy).add_int64_axis("Kernels", {0, 1, 4, 512});

void burn(nvbench::state &state) {
  const int sm_count = state.get_device()->get_number_of_sms();
  exec_by_method(state, [&](cudaStream_t stream) { gpu_check::launch_burn(stream, sm_count); });
}
NVBENCH_BENCH(burn).add_string_axis("Method", {"plain"});

void nothing(nvbench::state &state) {
  state.exec(nvbench::exec_tag::no_batch, [](nvbench::launch &) {});
}
NVBENCH_BENCH(nothing);

void empty(nvbench::state &state) {
  state.exec(nvbench::exec_tag::no_batch,
             [](nvbench::launch &launch) { gpu_check::launch_empty(launch.get_stream()); });
}
NVBENCH_BENCH(empty);

/// Launchers that may block behind a gate, and lack the tag that says so.
void stall(nvbench::state &state) {
  const auto &cause = state.get_string("Cause");
  const device_buffer<int> word{1};
  int pageable = 0;
  int calls = 0;
  state.exec(nvbench::exec_tag::no_batch, [&](nvbench::launch &launch) {
    const cudaStream_t stream = launch.get_stream();
    void *memory = nullptr;
    spin_on(stream);
    if (cause == "stream_sync") {
      NVBENCH_CUDA_CALL(cudaStreamSynchronize(stream));
    } else if (cause == "device_sync") {
      NVBENCH_CUDA_CALL(cudaDeviceSynchronize());
    } else if (cause == "blocking_copy") {
      NVBENCH_CUDA_CALL(cudaMemcpy(&pageable, word.data(), sizeof(int), cudaMemcpyDeviceToHost));
    } else if (cause == "pageable_copy") {
      NVBENCH_CUDA_CALL(
          cudaMemcpyAsync(&pageable, word.data(), sizeof(int), cudaMemcpyDeviceToHost, stream));
    } else if (cause == "free") {
      NVBENCH_CUDA_CALL(cudaMalloc(&memory, 1024));
      NVBENCH_CUDA_CALL(cudaFree(memory));
    } else if (cause == "pool") {
      NVBENCH_CUDA_CALL(cudaMallocAsync(&memory, 1024, stream));
      NVBENCH_CUDA_CALL(cudaFreeAsync(memory, stream));
    } else if (cause == "pinning") {
      NVBENCH_CUDA_CALL(cudaMallocHost(&memory, 1024));
      NVBENCH_CUDA_CALL(cudaFreeHost(memory));
    } else if (cause == "full_queue") {
      for (int i = 0; i < 3000; ++i) {
        spin_on(stream, 0);
      }
    } else if (cause == "late_load" && ++calls == 3) {
      // This kernel is in another module, which the warm-up did not load.
      gpu_check::launch_empty(stream);
    }
  });
}
NVBENCH_BENCH(stall).add_string_axis("Cause", {"stream_sync", "device_sync", "blocking_copy",
                                               "pageable_copy", "free", "pool", "pinning",
                                               "full_queue", "late_load"});

/// Spins for 20 us on the timed stream, and for `SideUs` on another.
void two_streams(nvbench::state &state) {
  const auto &how = state.get_string("How");
  const double side_seconds = 1e-6 * static_cast<double>(state.get_int64("SideUs"));
  cudaStream_t side{};
  NVBENCH_CUDA_CALL(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
  const nvbench::cuda_stream owner{side, true};
  cudaEvent_t reached{};
  NVBENCH_CUDA_CALL(cudaEventCreateWithFlags(&reached, cudaEventDisableTiming));
  const auto order = [&](cudaStream_t first, cudaStream_t second) {
    NVBENCH_CUDA_CALL(cudaEventRecord(reached, first));
    NVBENCH_CUDA_CALL(cudaStreamWaitEvent(second, reached));
  };
  state.exec(nvbench::exec_tag::no_batch, [&](nvbench::launch &launch) {
    if (how == "forked") {
      order(launch.get_stream(), side);
    }
    spin_on(launch.get_stream(), 20e-6);
    spin_on(side, side_seconds);
    if (how != "unjoined") {
      order(side, launch.get_stream());
    }
    if (how == "early") {
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
  });
  NVBENCH_CUDA_CALL(cudaEventDestroy(reached));
}
NVBENCH_BENCH(two_streams).add_string_axis("How", {"forked"}).add_int64_axis("SideUs", {250});

// The stand-in runtime knows these two by their names.
__global__ void standin_illegal_access(int *nowhere) { *nowhere = 1; }

// It does end, so that a broken watchdog cannot leave the device busy for good.
__global__ void standin_hang() {
  constexpr long long about_a_minute = 100'000'000'000;
  for (const long long start = clock64(); clock64() - start < about_a_minute;) {
  }
}

void fault(nvbench::state &state) {
  const auto &kind = state.get_string("Fault");
  if (kind == "reset") {
    NVBENCH_CUDA_CALL(cudaDeviceReset());
  }
  state.exec([&](nvbench::launch &launch) {
    if (kind == "rejected") {
      nvbench::sleep_kernel<<<1, 4096, 0, launch.get_stream()>>>(0.0);
    } else if (kind == "illegal") {
      standin_illegal_access<<<1, 1, 0, launch.get_stream()>>>(nullptr);
    } else if (kind == "hang") {
      standin_hang<<<1, 1, 0, launch.get_stream()>>>();
    } else {
      spin_on(launch.get_stream());
    }
  });
}
NVBENCH_BENCH(fault).add_string_axis("Fault", {"none"});

} // namespace
