#pragma once

#include <nvbench/cuda_stream.cuh>

namespace nvbench {

/// What a launcher is given: the stream on which its work is timed.
struct launch {
  explicit launch(const cuda_stream &stream) : m_stream{&stream} {}

  [[nodiscard]] const cuda_stream &get_stream() const { return *m_stream; }

private:
  const cuda_stream *m_stream;
};

} // namespace nvbench
