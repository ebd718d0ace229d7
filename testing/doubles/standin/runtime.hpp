// The whole model, and the rules of stream order. The api_*.cpp files are its only users.
#pragma once

#include "allocations.hpp"
#include "counts.hpp"
#include "objects.hpp"
#include "settings.hpp"
#include "timeline.hpp"
#include "workload.hpp"

namespace standin {

struct thread_state {
  cudaError_t last_error = cudaSuccess;
  int device = 0;
  cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
  bool null_stream_is_per_thread = false; ///< Set during a call to a _ptsz or _ptds function.
};
inline thread_local thread_state this_thread;

class runtime {
public:
  explicit runtime(settings chosen);

  void check_device(int device) const;
  context &context_of(int device);
  /// As `context_of`, for a call that makes the driver create the context.
  context &activate(int device);
  context &current_context() { return activate(this_thread.device); }
  void reset_device(int device);

  stream_ptr add_stream(int device, unsigned flags);
  /// Also resolves the null, legacy and per-thread handles.
  stream_ptr find_stream(cudaStream_t handle);
  [[nodiscard]] bool is_legacy(const stream &target);

  /// Adds one queue entry to `target`, or adds its pieces to the capture that `target` is in.
  void enqueue(stream &target, const work *pieces, std::size_t count);
  void enqueue(stream &target, const work &piece) { enqueue(target, &piece, 1); }
  /// As `enqueue`, with the host's cost of a launch, and blocking if launches block.
  void launch(stream &target, const work *pieces, std::size_t count);

  /// An operation in no stream that follows all of `earlier`, and costs as much as an event.
  operation_ptr join(const std::vector<operation_ptr> &earlier);

  /// All that a wait or a query on `target` covers.
  std::vector<operation_ptr> outstanding_work(stream &target);
  /// The synchronising calls, which are counted and which a capture forbids.
  void synchronize(stream &target);
  void synchronize_device(int device);
  /// Waits as the driver does for its own purposes.
  void drain(int device);

  /// For calls such as cudaMalloc, which only relaxed captures tolerate.
  void forbid_during_capture();
  /// Ends the capture that began on `origin`, if there is one.
  void end_capture_from(const stream &origin);

  const settings options;
  std::mutex mutex;
  counts counted;
  timeline time;
  workload load;
  allocations memory;
  handle_table<cudaStream_t, stream> streams;
  handle_table<cudaEvent_t, event> events;
  handle_table<cudaGraph_t, graph> graphs;
  handle_table<cudaGraphExec_t, graph> executable_graphs;
  std::vector<std::shared_ptr<capture>> captures;

private:
  void create_context(int device);
  void forbid_implicit_capture(const stream &target);
  void make_room(stream &target);
  void submit(stream &target, const work &piece);

  std::vector<context> m_contexts;
};

} // namespace standin
