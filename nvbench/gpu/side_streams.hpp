// For work that a library sends to a stream of its own choice, rather than to the timed one.
#pragma once

#include <nvbench/cuda_timer.cuh>

#include <cuda_runtime_api.h>

#include <memory>
#include <type_traits>
#include <vector>

namespace nvbench::gpu {

using shared_event = std::shared_ptr<std::remove_pointer_t<cudaEvent_t>>;

/// Whether `stream` is the legacy default stream, under either of its handles.
bool is_legacy(cudaStream_t stream);

/// Ties other streams to the timed one, so that its events enclose their work too.
class side_streams {
public:
  /// Leaves out those `others` whose work CUDA orders with that of `timed` anyway.
  side_streams(cudaStream_t timed, const std::vector<cudaStream_t> &others);

  [[nodiscard]] bool is_empty() const { return m_others.empty(); }
  /// Their later work waits for the timed stream's work so far.
  void fork() const;
  /// The timed stream's later work waits for theirs so far.
  void join() const;

private:
  void order(cudaStream_t first, cudaStream_t second) const;

  cudaStream_t m_timed;
  std::vector<cudaStream_t> m_others;
  shared_event m_event;
};

// These three reach every stream of the process, known or not, through CUDA 12.5's cuCtxWaitEvent
// and cuCtxRecordEvent. None waits on the host, and where the driver refuses, nothing happens.
bool can_reach_all_streams();
/// Their later work waits for that of `timed` so far.
void fork_all_streams(cudaStream_t timed);
/// The later work of `timed` waits for theirs so far.
void join_all_streams(cudaStream_t timed);

/// Whether any device of the process is still at work, after a wait for `timed`. It misses work
/// that is soon done, and a pause of the host looks like work.
bool has_work_beyond(cudaStream_t timed, cuda_timer &events);

} // namespace nvbench::gpu
