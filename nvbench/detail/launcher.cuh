// Reduces a user's launcher to two pointers, so that all measuring code is compiled once.
#pragma once

#include <nvbench/detail/cuda_types.cuh>
#include <nvbench/launch.cuh>

#include <type_traits>

namespace nvbench::detail {

/// The `timer` that a launcher gets with `exec_tag::timer`.
class NVBENCH_API launch_timer {
public:
  virtual void start() = 0;
  virtual void stop() = 0;

  launch_timer() = default;
  launch_timer(const launch_timer &) = delete;
  launch_timer &operator=(const launch_timer &) = delete;

protected:
  ~launch_timer() = default;
};

using launcher_trampoline = void (*)(void *launcher, launch &, launch_timer &);

template <typename Launcher>
void call_launcher(void *launcher, launch &context, launch_timer &) {
  static_cast<void>((*static_cast<Launcher *>(launcher))(context));
}

template <typename Launcher>
void call_timed_launcher(void *launcher, launch &context, launch_timer &timer) {
  static_cast<void>((*static_cast<Launcher *>(launcher))(context, timer));
}

template <typename T>
T &any_lvalue();

template <typename Launcher, typename... Arguments>
auto accepts(int) -> decltype(static_cast<void>(any_lvalue<Launcher>()(any_lvalue<Arguments>()...)),
                              std::true_type{});
template <typename Launcher, typename... Arguments>
std::false_type accepts(...);

/// A program on the static CUDA runtime keeps its last error where the shared library cannot see
/// it, so each of the user's files hands over its own `cudaGetLastError`.
using last_error_function = cudaError_t (*)();

} // namespace nvbench::detail

#ifndef __CUDACC__
// Weak, so that a host-only benchmark links without the CUDA runtime. The pointer is null then.
static cudaError_t nvbench_weak_last_error() __attribute__((weakref("cudaGetLastError"), unused));
#define NVBENCH_DETAIL_LAST_ERROR_FUNCTION (&::nvbench_weak_last_error)
#else
#define NVBENCH_DETAIL_LAST_ERROR_FUNCTION (&::cudaGetLastError)
#endif
