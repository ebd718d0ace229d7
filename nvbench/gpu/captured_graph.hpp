#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <memory>

namespace nvbench::gpu {

/// Work that was captured from a stream once, to be launched on it many times.
class captured_graph {
public:
  /// `queue_work` launches on `stream`. Throws `unavailable` if that gives no usable graph.
  captured_graph(cudaStream_t stream, const std::function<void()> &queue_work);

  void launch() const;

private:
  cudaStream_t m_stream;
  std::shared_ptr<CUgraphExec_st> m_executable;
};

} // namespace nvbench::gpu
