#include <nvbench/measure/kinds/other_streams.hpp>

#include <nvbench/gpu/runtime.hpp>
#include <nvbench/gpu/side_streams.hpp>
#include <nvbench/measure/kinds/isolated_timer.hpp>
#include <nvbench/stats/moments.hpp>

#include <algorithm>
#include <cmath>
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

/// Pairs of calls, of which one has every stream enclosed between its events.
class stream_trials {
public:
  stream_trials(gpu_bench &bench, const stats::moments &cold) : m_bench{bench}, m_cold{cold} {}

  /// The noisier the launcher, the more pairs it takes, but seldom more calls than its series did.
  bool find_missed_work() {
    constexpr double errors_to_find = 5;
    constexpr double errors_to_clear = 2;
    constexpr std::size_t pairs_to_find = 8;
    // More than one, where that costs little, for work that only some calls have.
    const auto pairs_to_clear = std::min<std::size_t>(m_cold.count() / 8, 4);
    const auto most_pairs = std::max(m_cold.count() / 2, 4 * pairs_to_find);
    const support::stopwatch wall;
    stats::moments added;
    while (added.count() < most_pairs) {
      added.add(added_by_enclosing(m_bench.launcher));
      const double margin =
          std::max(m_regions * least_missed_seconds, least_missed_share * m_cold.mean());
      const double excess = beyond_own_cost(added.mean() - margin);
      const double error = std::max(added.stdev(), std::sqrt(2) * m_cold.stdev()) /
                           std::sqrt(static_cast<double>(added.count()));
      if (added.count() >= pairs_to_find && excess > errors_to_find * error) {
        return true;
      }
      const bool is_clear =
          added.count() >= pairs_to_clear && excess + errors_to_clear * error < margin;
      const bool is_late = m_bench.chosen.timeout >= 0 && wall.seconds() > m_bench.chosen.timeout;
      if (excess <= 0 ? is_clear || is_late : is_late && added.count() >= pairs_to_find) {
        break;
      }
    }
    return false;
  }

private:
  /// A call that stalls has waited for a stream that the gate held, and could have done for ever.
  double seconds_of(user_launcher &launcher, bool encloses) {
    constexpr double stalled_seconds = 1e3;
    const auto reading = m_timer.take_trial(launcher, encloses);
    m_regions = &launcher == &m_bench.launcher ? reading.regions : m_regions;
    m_bench.context.note_progress();
    return reading.has_stalled ? stalled_seconds : reading.device_seconds;
  }

  /// In a random order, since a launcher's calls may cycle through several lengths.
  double added_by_enclosing(user_launcher &launcher) {
    const bool encloses = std::bernoulli_distribution{}(m_coin);
    const double first = seconds_of(launcher, encloses);
    const double second = seconds_of(launcher, !encloses);
    return encloses ? first - second : second - first;
  }

  /// Takes twice the cost of enclosing off `seconds`. That is measured for as long as some is left.
  double beyond_own_cost(double seconds) {
    const auto left = [&] { return seconds - 2 * m_regions * std::max(m_cost.mean(), 0.0); };
    if (left() > 0) {
      sound_launcher control{m_bench, m_cold.mean() / m_regions};
      auto erased = control.erased();
      m_cost.add(added_by_enclosing(erased));
    }
    return left();
  }

  gpu_bench &m_bench;
  stats::moments m_cold;
  stats::moments m_cost;
  preemption_filter m_no_filter{false};
  isolated_timer m_timer{m_bench, m_no_filter};
  int m_regions = 1;
  std::mt19937 m_coin; // NOLINT(cert-msc32-c,cert-msc51-cpp): runs should repeat.
};

} // namespace

bool widen_gate_if_needed(detail::state_data &data, gpu_bench &bench,
                          const std::vector<double> &seconds, double launcher_seconds) {
  const stats::moments cold{seconds};
  const double most_missed = seen_by_host_seconds + (bench.is_gated() ? launcher_seconds : 0);
  if (bench.chosen.allow_background_work || most_missed < least_missed_share * cold.mean() ||
      !gpu::can_reach_all_streams()) {
    return false;
  }
  stream_trials trials{bench, cold};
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
