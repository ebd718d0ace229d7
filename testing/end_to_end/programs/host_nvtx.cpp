// Makes every call of nvbench/nvtx.cuh once.
#define NVBENCH_LEAN_HEADERS
#include <nvbench/nvbench.cuh>
#include <nvbench/nvtx.cuh>

#include <cstdlib>
#include <stdexcept>
#include <thread>

namespace {

namespace nvtx = nvbench::nvtx;

static_assert(!std::is_move_constructible_v<nvtx::scoped_range>);

/// Tools only record handles, so any number serves.
template <typename T>
T *handle(std::uintptr_t number) {
  return reinterpret_cast<T *>(number); // NOLINT(performance-no-int-to-ptr)
}

void make_ranges() {
  try {
    const nvtx::scoped_range outer{"outer", nvtx::color{0x76b900}};
    const nvtx::scoped_range inner{std::string{"100%s"}};
    nvtx::mark(nullptr);
    throw std::runtime_error{"Both ranges end."};
  } catch (const std::runtime_error &) {
    nvtx::mark("caught");
  }
  nvtx::unique_range first{"first"};
  first = nvtx::unique_range{"second"};
  std::thread{[moved = std::move(first)]() mutable {
    nvtx::name_this_thread("worker");
    moved.end();
  }}.join();
}

void give_names() {
  nvtx::name_device(1, "a");
  nvtx::name_stream(handle<CUstream_st>(2), "b");
  nvtx::name_event(handle<CUevent_st>(3), "c");
  nvtx::name_driver_device(4, "d");
  nvtx::name_driver_context(handle<CUctx_st>(5), "e");
  nvtx::name_driver_stream(handle<CUstream_st>(6), "f");
  nvtx::name_driver_event(handle<CUevent_st>(7), "g");
  const nvtx::scoped_name names[] = {{pthread_t{8}, "thread"},
                                     {handle<pthread_mutex_t>(8), "mutex"},
                                     {handle<pthread_cond_t>(8), "condition"},
                                     {handle<pthread_rwlock_t>(8), "rwlock"},
                                     {handle<pthread_barrier_t>(8), "barrier"},
                                     {handle<pthread_spinlock_t>(8), "spinlock"}};
}

void annotated(nvbench::state &state) {
  make_ranges();
  give_names();
  state.exec([](nvbench::launch &) {});
}
NVBENCH_BENCH(annotated).set_is_cpu_only(std::getenv("NEEDS_GPU") == nullptr).set_run_once(true);

} // namespace
