// What the API's handles stand for.
#pragma once

#include "handle_table.hpp"
#include "hardware.hpp"
#include "work.hpp"

#include <deque>
#include <map>
#include <thread>
#include <unordered_map>
#include <vector>

namespace standin {

/// A chain: the branches of a forked capture replay one after another.
struct graph {
  int device = 0;
  std::vector<work> nodes;
};

struct stream;

struct capture {
  std::uint64_t id = next_id();
  const stream *origin = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread = std::this_thread::get_id();
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusActive;
  std::vector<work> nodes;

  [[noreturn]] void invalidate(cudaError_t code) {
    status = cudaStreamCaptureStatusInvalidated;
    throw failure{code};
  }
};

struct stream {
  int device = 0;
  unsigned flags = cudaStreamDefault;
  int priority = 0;
  std::uint64_t id = next_id();
  bool is_destroyed = false;
  operation_ptr last;
  std::deque<operation_ptr> queue;    ///< The end of each entry that may still occupy a slot.
  std::weak_ptr<capture> captured_by; ///< Expires when the capture ends.
  std::map<cudaStreamAttrID, cudaStreamAttrValue> attributes;

  [[nodiscard]] bool is_blocking() const { return (flags & cudaStreamNonBlocking) == 0; }
};
using stream_ptr = std::shared_ptr<stream>;

struct event {
  int device = 0;
  unsigned flags = cudaEventDefault;
  operation_ptr record;
  std::weak_ptr<capture> captured_by;
};

struct loaded_kernel {
  std::size_t dynamic_shared_limit = 0;
};

/// All that a device reset discards, but for memory and handles.
struct context {
  /// Whether the driver would have made it by now, and so have occupied the device.
  bool is_active = false;
  stream_ptr legacy_stream;
  /// What cuCtxWaitEvent has put before all later work.
  operation_ptr awaited;
  /// Every stream, the legacy one too. A destroyed one stays until its work is done.
  std::vector<stream_ptr> streams;
  std::map<std::thread::id, stream_ptr> per_thread_streams;
  std::unordered_map<const void *, loaded_kernel> kernels;
  std::unordered_map<const void *, void *> variables;
  unsigned flags = cudaDeviceMapHost;
  std::map<cudaLimit, std::size_t> limits{
      {cudaLimitStackSize, 1024},
      {cudaLimitPrintfFifoSize, 1U << 20U},
      {cudaLimitMallocHeapSize, 8U << 20U},
      {cudaLimitDevRuntimePendingLaunchCount, 2048},
      {cudaLimitMaxL2FetchGranularity, 64},
      {cudaLimitPersistingL2CacheSize, std::size_t{hardware::l2_bytes} / 16 * 3},
  };
};

} // namespace standin
