#include <nvbench/gpu/side_streams.hpp>

#include <nvbench/cuda_call.cuh>
#include <nvbench/gpu/runtime.hpp>

#include <algorithm>

namespace nvbench::gpu {
namespace {

bool is_blocking(cudaStream_t stream) {
  unsigned flags = 0;
  NVBENCH_CUDA_CALL(cudaStreamGetFlags(stream, &flags));
  return (flags & cudaStreamNonBlocking) == 0;
}

bool are_ordered(cudaStream_t one, cudaStream_t other) {
  if (is_legacy(one)) {
    return is_legacy(other) || is_blocking(other);
  }
  return one == other || (is_legacy(other) && is_blocking(one));
}

shared_event make_untimed_event() {
  cudaEvent_t event = nullptr;
  NVBENCH_CUDA_CALL(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  return {event, cudaEventDestroy};
}

struct context_events {
  using function = int (*)(void *context, cudaEvent_t);
  static constexpr int since = 12050;

  static const context_events &get() {
    static const context_events found;
    return found;
  }

  function record = reinterpret_cast<function>(driver_function("cuCtxRecordEvent", since));
  function wait = reinterpret_cast<function>(driver_function("cuCtxWaitEvent", since));
};

} // namespace

bool is_legacy(cudaStream_t stream) { return stream == nullptr || stream == cudaStreamLegacy; }

side_streams::side_streams(cudaStream_t timed, const std::vector<cudaStream_t> &others)
    : m_timed{timed} {
  for (auto *each : others) {
    if (!are_ordered(timed, each) && std::count(m_others.begin(), m_others.end(), each) == 0) {
      m_others.push_back(each);
    }
  }
  if (!is_empty()) {
    m_event = make_untimed_event();
  }
}

// A wait holds on to the event as it was then, so one event serves them all.
void side_streams::order(cudaStream_t first, cudaStream_t second) const {
  NVBENCH_CUDA_CALL(cudaEventRecord(m_event.get(), first));
  NVBENCH_CUDA_CALL(cudaStreamWaitEvent(second, m_event.get(), 0));
}

void side_streams::fork() const {
  for (auto *each : m_others) {
    order(m_timed, each);
  }
}

void side_streams::join() const {
  for (auto *each : m_others) {
    order(each, m_timed);
  }
}

bool can_reach_all_streams() {
  return context_events::get().record != nullptr && context_events::get().wait != nullptr;
}

void fork_all_streams(cudaStream_t timed) {
  const auto reached = make_untimed_event();
  NVBENCH_CUDA_CALL(cudaEventRecord(reached.get(), timed));
  on_every_device([&] { context_events::get().wait(current_context(), reached.get()); });
}

void join_all_streams(cudaStream_t timed) {
  std::vector<shared_event> done;
  on_every_device([&] {
    context_events::get().record(current_context(), done.emplace_back(make_untimed_event()).get());
  });
  for (const auto &each : done) {
    NVBENCH_CUDA_CALL(cudaStreamWaitEvent(timed, each.get(), 0));
  }
}

bool has_work_beyond(cudaStream_t timed, cuda_timer &events) {
  constexpr double margin_seconds = 20e-6;
  const auto time_wait = [&] {
    events.start(timed);
    wait_for_every_device();
    events.stop(timed);
    return events.get_duration();
  };
  const double first = time_wait();
  // The second wait finds nothing to wait for, so it shows what waiting itself costs.
  return first > margin_seconds && first > margin_seconds + 2 * time_wait();
}

} // namespace nvbench::gpu
