// GPU benchmarks for the stand-in runtime, which knows the two faulty kernels by name.
#include <nvbench/nvbench.cuh>
#include <nvbench/test_kernels.cuh>

#include <thread>

__global__ void work() {}
__global__ void late_loaded_work() {}
__global__ void standin_illegal_access() {}
__global__ void standin_hang() {}

namespace {

void launch_work(nvbench::launch &launch) { work<<<1, 1, 0, launch.get_stream()>>>(); }

void pause_host(const nvbench::state &state) {
  std::this_thread::sleep_for(std::chrono::milliseconds{state.get_int64("PauseMs")});
}

void plain(nvbench::state &state) { state.exec(launch_work); }
NVBENCH_BENCH(plain).add_int64_axis("N", {1});

void rates(nvbench::state &state) {
  state.add_element_count(1000, "Items");
  state.add_global_memory_reads<int>(static_cast<std::size_t>(state.get_int64("Words")), "Read");
  state.add_global_memory_writes(1000, "Written");
  state.exec(launch_work);
  state.add_element_count(7, "After");
}
NVBENCH_BENCH(rates).add_int64_axis("Words", {1000});

void stream_zero(nvbench::state &state) {
  state.exec([](nvbench::launch &) { work<<<1, 1>>>(); });
}
NVBENCH_BENCH(stream_zero);

void other_stream(nvbench::state &state) {
  cudaStream_t raw{};
  NVBENCH_CUDA_CALL(cudaStreamCreateWithFlags(&raw, cudaStreamNonBlocking));
  const nvbench::cuda_stream owner{raw, true};
  if (state.get_int64("Declared") != 0) {
    state.set_cuda_stream(nvbench::make_cuda_stream_view(raw));
  }
  state.exec([&](nvbench::launch &) { work<<<1, 1, 0, raw>>>(); });
}
NVBENCH_BENCH(other_stream).add_int64_axis("Declared", {1, 0});

/// Launches on a stream of its own if the environment has `MOVED`.
void moved(nvbench::state &state) {
  cudaStream_t own{};
  NVBENCH_CUDA_CALL(cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking));
  const bool has_moved = std::getenv("MOVED") != nullptr;
  state.exec([&](nvbench::launch &launch) {
    work<<<1, 1, 0, has_moved ? own : launch.get_stream().get_stream()>>>();
  });
}
NVBENCH_BENCH(moved);

/// Sleeps on the timed stream, and beside it on a stream of `SideDevice`.
void side_work(nvbench::state &state) {
  const auto device = static_cast<int>(state.get_int64("SideDevice"));
  const auto &how = state.get_string("How");
  cudaEvent_t begun{};
  NVBENCH_CUDA_CALL(cudaEventCreate(&begun));
  NVBENCH_CUDA_CALL(cudaSetDevice(device));
  cudaStream_t side{};
  NVBENCH_CUDA_CALL(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
  cudaEvent_t done{};
  NVBENCH_CUDA_CALL(cudaEventCreate(&done));
  if (how == "given") {
    state.set_cuda_stream(nvbench::make_cuda_stream_view(side));
  }
  const auto sleep_on = [&](cudaStream_t stream, const char *axis) {
    if (const auto microseconds = static_cast<double>(state.get_int64(axis)); microseconds > 0) {
      nvbench::sleep_kernel<<<1, 1, 0, stream>>>(1e-6 * microseconds);
    }
  };
  int calls = 0;
  const auto launcher = [&](nvbench::launch &launch) {
    if (how == "forked") {
      NVBENCH_CUDA_CALL(cudaEventRecord(begun, launch.get_stream()));
      NVBENCH_CUDA_CALL(cudaStreamWaitEvent(side, begun));
    }
    sleep_on(launch.get_stream(), "TimedUs");
    NVBENCH_CUDA_CALL(cudaSetDevice(device));
    if (++calls % 16 == 0 || how.rfind("seldom", 0) != 0) {
      sleep_on(side, "SideUs");
    }
    if (how == "joined" || how == "forked") {
      NVBENCH_CUDA_CALL(cudaEventRecord(done, side));
      NVBENCH_CUDA_CALL(cudaStreamWaitEvent(launch.get_stream(), done));
    } else if (how == "awaited" || how == "awaited_untagged") {
      NVBENCH_CUDA_CALL(cudaStreamSynchronize(side));
    }
    pause_host(state);
    NVBENCH_CUDA_CALL(cudaSetDevice(how == "left_current" ? device : 0));
  };
  if (how == "awaited" || how == "tagged_sync" || how == "seldom_sync") {
    state.exec(nvbench::exec_tag::sync, launcher);
  } else if (how == "after_timer") {
    state.exec(nvbench::exec_tag::timer, [&](nvbench::launch &launch, auto &timer) {
      timer.start();
      sleep_on(launch.get_stream(), "TimedUs");
      timer.stop();
      sleep_on(side, "SideUs");
    });
  } else if (how == "timer") {
    state.exec(nvbench::exec_tag::timer, [&](nvbench::launch &launch, auto &timer) {
      timer.start();
      launcher(launch);
      timer.stop();
      NVBENCH_CUDA_CALL(cudaStreamSynchronize(side));
    });
  } else {
    state.exec(launcher);
  }
}
NVBENCH_BENCH(side_work)
    .add_int64_axis("TimedUs", {20})
    .add_int64_axis("SideUs", {250})
    .add_int64_axis("SideDevice", {0})
    .add_int64_axis("PauseMs", {0})
    .add_string_axis("How", {"unjoined"});

void host_paced(nvbench::state &state) {
  state.exec([&](nvbench::launch &launch) {
    pause_host(state);
    launch_work(launch);
  });
}
NVBENCH_BENCH(host_paced).add_int64_axis("PauseMs", {1});

void synchronizes(nvbench::state &state) {
  const auto launcher = [&](nvbench::launch &launch) {
    pause_host(state);
    launch_work(launch);
    NVBENCH_CUDA_CALL(cudaStreamSynchronize(launch.get_stream()));
  };
  if (state.get_int64("Tagged") != 0) {
    state.exec(nvbench::exec_tag::sync, launcher);
  } else {
    state.exec(launcher);
  }
}
NVBENCH_BENCH(synchronizes).add_int64_axis("Tagged", {1}).add_int64_axis("PauseMs", {0});

void slow_host(nvbench::state &state) {
  state.exec(nvbench::exec_tag::no_batch, [&](nvbench::launch &launch) {
    pause_host(state);
    launch_work(launch);
  });
}
NVBENCH_BENCH(slow_host).add_int64_axis("PauseMs", {1});

void many_launches(nvbench::state &state) {
  state.exec([count = state.get_int64("Count")](nvbench::launch &launch) {
    for (nvbench::int64_t i = 0; i < count; ++i) {
      launch_work(launch);
    }
  });
}
NVBENCH_BENCH(many_launches).add_int64_axis("Count", {100});

void rotated(nvbench::state &state) {
  int made = 0;
  nvbench::rotation copies{state, state.get<std::size_t>("Bytes"), [&] { return made++; }};
  int expected = 0;
  state.exec([&, takes_turns = state.get<bool>("Turns")](nvbench::launch &launch) {
    if (takes_turns && copies.next() != expected++ % made) {
      throw std::runtime_error{"A copy came out of turn."};
    }
    launch_work(launch);
  });
}
NVBENCH_BENCH(rotated).add_int64_axis("Bytes", {2 << 20}).add_int64_axis("Turns", {1});

void loads_late(nvbench::state &state) {
  int calls = 0;
  state.exec([&](nvbench::launch &launch) {
    (++calls < 4 ? work : late_loaded_work)<<<1, 1, 0, launch.get_stream()>>>();
  });
}
NVBENCH_BENCH(loads_late);

void timed_regions(nvbench::state &state) {
  state.exec(nvbench::exec_tag::timer, [&](nvbench::launch &launch, auto &timer) {
    for (nvbench::int64_t region = 0; region < state.get_int64("Regions"); ++region) {
      launch_work(launch);
      NVBENCH_CUDA_CALL(cudaDeviceSynchronize());
      timer.start();
      launch_work(launch);
      timer.stop();
    }
  });
}
NVBENCH_BENCH(timed_regions).add_int64_axis("Regions", {1, 2});

void counted(nvbench::state &state) {
  state.collect_l2_hit_rates();
  state.collect_metric(state.get_string("Metric"));
  state.collect_cupti_metrics();
  state.add_element_count(1000, "Items");
  state.exec(launch_work);
}
NVBENCH_BENCH(counted).add_string_axis("Metric", {"dram__bytes.sum"});

/// A memset and two kernels, with a third beside them on another stream.
void pipeline(nvbench::state &state) {
  constexpr std::size_t mib = 1 << 20;
  const nvbench::cuda_stream side;
  state.add_element_count(1000);
  state.exec(nvbench::exec_tag::sync, [&](nvbench::launch &launch) {
    void *small = nullptr;
    void *large = nullptr;
    NVBENCH_CUDA_CALL(cudaMalloc(&small, mib));
    NVBENCH_CUDA_CALL(cudaMalloc(&large, 2 * mib));
    NVBENCH_CUDA_CALL(cudaFree(small));
    NVBENCH_CUDA_CALL(cudaFree(large));
    NVBENCH_CUDA_CALL(cudaMallocHost(&small, 8 * mib));
    NVBENCH_CUDA_CALL(cudaMalloc(&large, 3'000'000));
    NVBENCH_CUDA_CALL(cudaMemsetAsync(large, 0, 3'000'000, launch.get_stream()));
    launch_work(launch);
    late_loaded_work<<<dim3(4, 3, 2), 64, 1024, side.get_stream()>>>();
    launch_work(launch);
    NVBENCH_CUDA_CALL(cudaFree(large));
    NVBENCH_CUDA_CALL(cudaFreeHost(small));
  });
}
NVBENCH_BENCH(pipeline);

void many_grids(nvbench::state &state) {
  state.exec([](nvbench::launch &launch) {
    for (unsigned blocks = 1; blocks <= 120; ++blocks) {
      work<<<blocks, 1, 0, launch.get_stream()>>>();
    }
  });
}
NVBENCH_BENCH(many_grids);

/// In the first call after a warm-up and ten samples.
void throws_late(nvbench::state &state) {
  int calls = 0;
  state.exec([&](nvbench::launch &launch) {
    launch_work(launch);
    if (++calls == 12) {
      throw std::runtime_error{"thrown late"};
    }
  });
}
NVBENCH_BENCH(throws_late);

void fault_in_launcher(const std::string &kind, nvbench::launch &launch, int call) {
  if (kind == "rejected") {
    work<<<1, 4096, 0, launch.get_stream()>>>();
  } else if (kind == "rejected_late" && call == 30) {
    work<<<0, 1, 0, launch.get_stream()>>>();
  } else if (kind == "illegal") {
    standin_illegal_access<<<1, 1, 0, launch.get_stream()>>>();
  } else if (kind == "hang") {
    standin_hang<<<1, 1, 0, launch.get_stream()>>>();
  } else if (kind == "throw_behind_gate" && call == 30) {
    throw std::runtime_error{"thrown behind the gate"};
  } else if (kind == "throw_in_sample" && call == 2) {
    throw std::runtime_error{"thrown after the warm-up"};
  }
}

void device_fault(nvbench::state &state) {
  const auto &kind = state.get_string("Kind");
  void *memory = nullptr;
  if (kind == "reset") {
    NVBENCH_CUDA_CALL(cudaDeviceReset());
  } else if (kind == "checked_call") {
    NVBENCH_CUDA_CALL(cudaMalloc(&memory, std::size_t{1} << 50));
  } else if (kind == "handled_error") {
    static_cast<void>(cudaMalloc(&memory, std::size_t{1} << 50));
  } else if (kind == "rejected_set_up") {
    work<<<1, 4096>>>();
  } else if (kind == "no_gpu_tag") {
    state.exec(nvbench::exec_tag::no_gpu, launch_work);
  } else if (kind == "counters") {
    state.collect_dram_throughput();
    state.collect_l2_hit_rates();
  }
  int calls = 0;
  state.exec([&](nvbench::launch &launch) {
    fault_in_launcher(kind, launch, ++calls);
    launch_work(launch);
  });
  if (kind == "illegal_after") {
    standin_illegal_access<<<1, 1>>>();
  }
}
NVBENCH_BENCH(device_fault).add_string_axis("Kind", {"none"});

} // namespace
