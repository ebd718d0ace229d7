#pragma once

#include <nvbench/cuda_timer.cuh>
#include <nvbench/device_info.cuh>
#include <nvbench/gpu/kernels.hpp>

#include <cuda_runtime_api.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

namespace nvbench::gpu {

enum class launch_method : std::uint8_t { gated, ungated, batch, graph };

/// The things that measuring needs on one device. They cost time to make, so each is made once and
/// kept until the process ends. The device must be current for every call.
class device_rig {
public:
  /// What measurements have found out about the device.
  struct history {
    /// The SM clock under a light load; 0 before the first warm-up.
    double warm_clock_hz = 0;
    double highest_warm_hz = 0;
    bool has_timed_a_state = false;
    /// Whether even short launches might meet the power cap. Empty until the first batches.
    std::optional<bool> is_easily_capped;
    /// The longest that a load has run before it met the cap.
    double seconds_to_cap = 0;
    /// Pauses did not bring the clock back last time.
    bool stays_throttled = false;
    /// What an event pair with nothing between reads; negative until it is needed.
    double empty_pair_seconds = -1;
    /// What an empty kernel reads by each `launch_method`.
    std::array<std::optional<double>, 4> floor_seconds;
    /// The least that the host took to launch one, while the gated floor was measured.
    double launch_host_seconds = std::numeric_limits<double>::infinity();
  };

  static device_rig &of(const device_info &device);

  history learned;
  cuda_timer events;

  [[nodiscard]] const device_info &device() const { return m_device; }

  /// Makes the buffer that flushes use. It blocks, so call it before any gate closes.
  void prepare_flush(cudaStream_t stream);
  /// Fills L2 with clean lines of another buffer, or with dirty ones.
  void flush_by_reading(cudaStream_t stream);
  void flush_by_writing(cudaStream_t stream);

  /// Flushes do not evict persisting lines, and resetting those is not stream-ordered.
  [[nodiscard]] static std::size_t persisting_l2_bytes();
  static void reset_persisting_l2();

  /// Holds `stream` until `open_gate`. The watchdog opens it after `patience` seconds, and the
  /// device by itself after `limit` seconds unless that is negative.
  void close_gate(cudaStream_t stream, double patience, double limit);
  /// Does nothing to an open gate.
  void open_gate() noexcept;
  /// Whether the last gate opened before `open_gate`. Ask after waiting for the stream.
  [[nodiscard]] bool gate_stalled() const;

  /// Queues a reading of the SM clock; `clock_hz` has it after a wait for the stream.
  void probe_clock(cudaStream_t stream, double window_seconds);
  [[nodiscard]] double clock_hz() const;

private:
  struct shared_page {
    gate_flags gate;
    clock_reading clock;
  };

  device_rig(const device_info &device, unsigned long long context_id);

  device_info m_device;
  unsigned long long m_context_id;
  shared_page *m_host_page = nullptr;
  shared_page *m_device_page = nullptr;
  void *m_flush_buffer = nullptr;
  std::uint64_t m_ticket = 0;
  bool m_is_gate_closed = false;
  bool m_was_gate_forced = false;
};

/// While this lasts, the current device sets none of its L2 aside for persisting lines.
class without_persisting_l2 {
public:
  without_persisting_l2();
  without_persisting_l2(const without_persisting_l2 &) = delete;
  without_persisting_l2 &operator=(const without_persisting_l2 &) = delete;
  ~without_persisting_l2();

private:
  std::size_t m_bytes = device_rig::persisting_l2_bytes();
};

} // namespace nvbench::gpu
