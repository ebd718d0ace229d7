#pragma once

#include <nvbench/gpu/device_rig.hpp>
#include <nvbench/measure/sampler.hpp>
#include <nvbench/measure/user_launcher.hpp>
#include <nvbench/model/setting_table.hpp>

#include <random>

namespace nvbench::measure {

/// Thrown when gating keeps stalling. The samples so far were gated, so the series starts anew.
struct gate_abandoned {};

/// One state's launcher on one device: the steps that cold and batch measurements share.
class gpu_bench {
public:
  gpu_bench(const device_info &device, user_launcher &users_launcher,
            const model::settings &settings);
  gpu_bench(const gpu_bench &) = delete;
  gpu_bench &operator=(const gpu_bench &) = delete;
  /// Opens the gate, so that a launcher that throws leaves no stream held.
  ~gpu_bench();

  gpu::device_rig &rig;
  user_launcher &launcher;
  const model::settings &chosen;
  const cudaStream_t stream;

  [[nodiscard]] bool is_single_run() const { return chosen.run_once || chosen.profile; }
  [[nodiscard]] bool is_gated() const { return m_is_gated; }
  [[nodiscard]] bool has_abandoned_gate() const { return m_has_abandoned_gate; }
  void close_gate();
  /// Call when a sample has stalled, after `host_seconds` in the
  /// launcher. It allows the next try more time, or throws `gate_abandoned`.
  void note_stall(double host_seconds, bool follows_a_stall);

  /// Lets the next flush evict persisting lines too. The driver does it by a kernel.
  void release_persisting_lines() const;
  /// Does what the cache policy asks for, by one kernel if that is `cold`, and waits for it.
  void flush();
  /// Those two, and all else that comes before a cold sample.
  void prepare_sample();

  /// Queues a clock reading, opens the gate, waits, and returns the SM clock in Hz.
  double finish_block();

  /// Raises the SM clock from idle, or from where an earlier load has pushed it: fast sampling
  /// would otherwise end before it has risen.
  void warm_clock();

  /// Runs `source` under `rules` and the settings on throttling, ungated if it must.
  series sample_device(block_source &source, sampling_rules rules);

private:
  double read_clock(double window_seconds);

  double m_default_clock_hz;
  bool m_resets_persisting_lines;
  bool m_is_gated;
  bool m_has_abandoned_gate = false;
  int m_stalls = 0;
  std::minstd_rand m_coin; // NOLINT(cert-msc32-c,cert-msc51-cpp): runs should repeat.
  /// Seconds. Long enough for a host thread that is merely descheduled.
  double m_patience = 0.05;
};

} // namespace nvbench::measure
