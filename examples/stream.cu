// Timing a library that launches on a stream of its own.
#include <nvbench/nvbench.cuh>
#include <nvbench/test_kernels.cuh>

class library {
public:
  library() { NVBENCH_CUDA_CALL(cudaStreamCreateWithFlags(&m_stream, cudaStreamNonBlocking)); }
  library(const library &) = delete;
  library &operator=(const library &) = delete;
  ~library() { cudaStreamDestroy(m_stream); }

  [[nodiscard]] cudaStream_t stream() const { return m_stream; }
  void work() const { nvbench::sleep_kernel<<<1, 1, 0, m_stream>>>(50e-6); }

private:
  cudaStream_t m_stream{};
};

void own_stream(nvbench::state &state) {
  const library handle;
  // Without this, the events would be recorded on a stream where nothing runs.
  state.set_cuda_stream(nvbench::make_cuda_stream_view(handle.stream()));
  state.exec([&](nvbench::launch &) { handle.work(); });
}
NVBENCH_BENCH(own_stream);
