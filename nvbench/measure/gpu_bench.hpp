#pragma once

#include <nvbench/gpu/device_rig.hpp>
#include <nvbench/measure/sampler.hpp>
#include <nvbench/measure/sm_clock.hpp>
#include <nvbench/measure/user_launcher.hpp>
#include <nvbench/model/access.hpp>

#include <random>

namespace nvbench::measure {

/// One state's launcher on one device: the steps that cold and batch measurements share.
class gpu_bench {
public:
  gpu_bench(detail::state_data &data, user_launcher &users_launcher,
            const model::settings &settings);
  gpu_bench(const gpu_bench &) = delete;
  gpu_bench &operator=(const gpu_bench &) = delete;
  /// Opens the gate, so that a launcher that throws leaves no stream held.
  ~gpu_bench();

  gpu::device_rig &rig;
  user_launcher &launcher;
  const model::settings &chosen;
  const model::state_context &context;
  const cudaStream_t stream;
  sm_clock clock;
  /// For a launcher whose other streams would otherwise start while the gate is closed.
  bool gates_all_streams = false;

  [[nodiscard]] bool is_single_run() const { return chosen.run_once || chosen.profile; }
  [[nodiscard]] bool is_gated() const { return m_is_gated; }
  [[nodiscard]] bool has_abandoned_gate() const { return m_has_abandoned_gate; }
  /// With `holds_all_streams`, or `gates_all_streams`, the others wait behind it too.
  void close_gate(bool holds_all_streams = false);
  void do_without_gate() { m_is_gated = false; }
  /// Call after each sample, with its `host_seconds` in the launcher. Returns whether it stands.
  /// One that stalled is counted in `taken`; the next gets more time, or the series restarts
  /// ungated.
  bool survives_gate(bool has_stalled, double host_seconds, block &taken);

  /// Lets the next flush evict persisting lines too. The driver does it by a kernel.
  void release_persisting_lines() const;
  /// Does what the cache policy asks for, by one kernel if that is `cold`, and waits for it.
  void flush();
  /// Those two, and all else that comes before a cold sample.
  void prepare_sample();

  /// Call after a wait for the timed stream. Throws once it is clear that the launcher leaves work
  /// running elsewhere, which its times then lack.
  void look_for_untimed_work();
  [[noreturn]] void fail_for_untimed_work() const;
  /// Whether some was seen lately, but too seldom to tell it from a pause of the host.
  [[nodiscard]] bool suspects_untimed_work() const { return m_evidence > 0; }
  /// The first calls, and those after a sighting, are all looked at.
  [[nodiscard]] bool watches_next_call() const {
    return m_looks < watched_calls || suspects_untimed_work();
  }

  /// Takes isolated samples from `source`, ungated if it must.
  series sample_isolated(block_source &source, sampling_rules rules);

private:
  static constexpr int watched_calls = 32;

  const model::vocabulary &m_words;
  bool m_is_gated;
  bool m_has_abandoned_gate = false;
  bool m_has_just_stalled = false;
  int m_stalls = 0;
  /// Of untimed work: how often it was looked for, and at which look it was last seen.
  int m_looks = 0;
  int m_last_sighting = 0;
  int m_evidence = 0;
  bool m_resets_persisting_lines;
  std::optional<gpu::without_persisting_l2> m_no_persisting_lines;
  std::minstd_rand m_coin; // NOLINT(cert-msc32-c,cert-msc51-cpp): runs should repeat.
  /// Seconds. Long enough for a host thread that is merely descheduled.
  double m_patience = 0.05;
};

} // namespace nvbench::measure
