#include <nvbench/measure/kinds/other_streams.hpp>

#include <nvbench/gpu/runtime.hpp>
#include <nvbench/gpu/side_streams.hpp>
#include <nvbench/measure/kinds/isolated_timer.hpp>

#include <algorithm>
#include <limits>
#include <random>

namespace nvbench::measure {
namespace {

/// Less than the larger of these two is lost in the events' own cost, or in the kernel's noise.
constexpr double least_missed_seconds = 2e-6;
constexpr double least_missed_share = 0.02;
/// Work that ends later than this after the timed stream is found by the host's own wait.
constexpr double seen_by_host_seconds = 50e-6;

/// A launcher that lacks nothing, on two streams. It shows what enclosing costs on this machine.
class sound_launcher {
public:
  sound_launcher(gpu_bench &bench, double seconds) : m_bench{bench}, m_seconds{seconds} {}

  user_launcher erased() {
    const auto call = [](void *self, launch &, detail::launch_timer &) {
      static_cast<sound_launcher *>(self)->spin();
    };
    return {this, call, nullptr, 0, m_bench.launcher.context, m_bench.launcher.device_id};
  }

private:
  void spin() {
    m_ties.fork();
    m_bench.rig.probe_clock(m_side.get_stream(), m_seconds);
    m_ties.join();
    if (!m_bench.is_gated()) {
      gpu::wait_for_stream(m_bench.stream);
    }
  }

  gpu_bench &m_bench;
  double m_seconds;
  cuda_stream m_side;
  gpu::side_streams m_ties{m_bench.stream, {m_side.get_stream()}};
};

class stream_trials {
public:
  stream_trials(gpu_bench &bench, double mean) : m_bench{bench}, m_mean{mean} {}

  /// Most launchers are cleared by their first pair of calls. The noisiest sound one would reach
  /// the score by chance once in 3,000 tries.
  bool find_missed_work() {
    constexpr int score_needed = 12;
    constexpr int penalty = 3;
    int score = 0;
    while (score >= 0 && score < score_needed) {
      score += is_longer_enclosed() ? 1 : -penalty;
      m_bench.context.note_progress();
    }
    return score > 0;
  }

private:
  /// A call that stalls has waited for a stream that the gate held.
  double seconds_of(user_launcher &launcher, bool encloses) {
    const auto reading = m_timer.take_trial(launcher, encloses);
    m_regions = reading.regions;
    return reading.has_stalled ? std::numeric_limits<double>::infinity() : reading.device_seconds;
  }

  /// In a random order, since a launcher's calls may alternate in length.
  double added_by_enclosing(user_launcher &launcher) {
    const bool encloses = std::bernoulli_distribution{}(m_coin);
    const double first = seconds_of(launcher, encloses);
    const double second = seconds_of(launcher, !encloses);
    return encloses ? first - second : second - first;
  }

  bool is_longer_enclosed() {
    const double added = added_by_enclosing(m_bench.launcher);
    const int regions = m_regions;
    const double margin = std::max(regions * least_missed_seconds, least_missed_share * m_mean);
    if (!(added > margin)) { // Two stalls give no number.
      return false;
    }
    sound_launcher control{m_bench, m_mean / regions};
    auto erased = control.erased();
    return added > margin + 2 * regions * std::max(added_by_enclosing(erased), 0.0);
  }

  gpu_bench &m_bench;
  double m_mean;
  preemption_filter m_no_filter{false};
  isolated_timer m_timer{m_bench, m_no_filter};
  int m_regions = 1;
  std::mt19937 m_coin; // NOLINT(cert-msc32-c,cert-msc51-cpp): runs should repeat.
};

} // namespace

bool widen_gate_if_needed(detail::state_data &data, gpu_bench &bench, double mean,
                          double launcher_seconds) {
  const double most_missed = seen_by_host_seconds + (bench.is_gated() ? launcher_seconds : 0);
  if (bench.chosen.allow_background_work || most_missed < least_missed_share * mean ||
      !gpu::can_reach_all_streams()) {
    return false;
  }
  stream_trials trials{bench, mean};
  if (!trials.find_missed_work()) {
    return false;
  }
  const bool widens = !std::exchange(bench.gates_all_streams, true) && bench.is_gated();
  // What a wider gate does not explain has ended too late. This also repeats the first finding.
  if (trials.find_missed_work()) {
    bench.fail_for_untimed_work();
  }
  if (widens) {
    data.warn(model::warning_of::streams_tied,
              "Work on another stream could start before the timed stream, so every stream was "
              "held behind the gate, which may add to the time. Make that stream wait for the "
              "timed one with cudaStreamWaitEvent.");
  }
  return widens;
}

} // namespace nvbench::measure
