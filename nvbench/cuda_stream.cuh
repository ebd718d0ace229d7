#pragma once

#include <nvbench/cuda_call.cuh>
#include <nvbench/device_info.cuh>

#include <optional>

namespace nvbench {

/// A CUDA stream, owned or only viewed. It converts to `cudaStream_t`.
struct NVBENCH_API cuda_stream {
  /// Creates a blocking stream, so that events on it also time work sent to stream 0.
  cuda_stream();
  explicit cuda_stream(const std::optional<device_info> &device);
  cuda_stream(cudaStream_t stream, bool is_owned) : m_stream{stream}, m_is_owned{is_owned} {}

  cuda_stream(cuda_stream &&other) noexcept;
  cuda_stream &operator=(cuda_stream &&other) noexcept;
  cuda_stream(const cuda_stream &) = delete;
  cuda_stream &operator=(const cuda_stream &) = delete;
  ~cuda_stream();

  operator cudaStream_t() const { return m_stream; }
  [[nodiscard]] cudaStream_t get_stream() const { return m_stream; }

private:
  cudaStream_t m_stream{};
  bool m_is_owned{};
};

/// Views `stream`, which the caller keeps alive.
inline cuda_stream make_cuda_stream_view(cudaStream_t stream) { return {stream, false}; }

} // namespace nvbench
