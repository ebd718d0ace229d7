#include <nvbench/gpu/captured_graph.hpp>

#include <nvbench/gpu/runtime.hpp>
#include <nvbench/gpu/unavailable.hpp>

#include <fmt/format.h>

namespace nvbench::gpu {
namespace {

using graph_owner = std::shared_ptr<CUgraph_st>;

void check_graph_step(cudaError_t error, std::string_view step) {
  if (error != cudaSuccess) {
    // Left there, it would fail the state.
    static_cast<void>(cudaGetLastError());
    throw unavailable{fmt::format("the graph could not be {}: {}.", step, describe(error))};
  }
}

graph_owner capture(cudaStream_t stream, const std::function<void()> &queue_work) {
  // Thread-local, so that the program's other threads may go on using CUDA.
  check_graph_step(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "begun");
  cudaGraph_t graph = nullptr;
  try {
    queue_work();
  } catch (...) {
    // Even a spoilt capture holds the stream until it is ended.
    if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) {
      static_cast<void>(cudaGraphDestroy(graph));
    }
    static_cast<void>(cudaGetLastError());
    throw;
  }
  check_graph_step(cudaStreamEndCapture(stream, &graph), "captured");
  return {graph, cudaGraphDestroy};
}

} // namespace

captured_graph::captured_graph(cudaStream_t stream, const std::function<void()> &queue_work)
    : m_stream{stream} {
  if (stream == nullptr || stream == cudaStreamLegacy) {
    throw unavailable{"the default stream cannot be captured. Time a stream of its own."};
  }
  const auto graph = capture(stream, queue_work);
  std::size_t nodes = 0;
  check_graph_step(cudaGraphGetNodes(graph.get(), nullptr, &nodes), "read");
  if (nodes == 0) {
    throw unavailable{"the captured graph is empty. Launch on launch.get_stream()."};
  }
  cudaGraphExec_t executable = nullptr;
  check_graph_step(cudaGraphInstantiateWithFlags(&executable, graph.get(), 0), "instantiated");
  m_executable = {executable, cudaGraphExecDestroy};
}

void captured_graph::launch() const {
  check_graph_step(cudaGraphLaunch(m_executable.get(), m_stream), "launched");
}

} // namespace nvbench::gpu
