#include <nvbench/measure/sm_clock.hpp>

#include <nvbench/gpu/runtime.hpp>
#include <nvbench/measure/machine_state.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <thread>

namespace nvbench::measure {
namespace {

/// Readings within this fraction of each other agree.
constexpr double agreement = 0.01;
constexpr double reading_seconds = 20e-6;

} // namespace

void clock_steadiness::add(double hz, double seconds) {
  if (std::abs(hz - m_level_hz) > agreement * hz) {
    m_level_hz = hz;
    m_steady_seconds = 0;
  }
  m_steady_seconds += seconds;
  m_total_seconds += seconds;
}

/// Stands between a source and the sampler. It rejects the blocks that ran at another clock, and
/// rests the device between blocks once their load has pulled the clock down.
class sm_clock::guard final : public block_source {
public:
  guard(sm_clock &clock, block_source &source) : m_clock{clock}, m_source{source} {}

  /// Whether samples were kept during which the clock left its warm level.
  bool has_mixed = false;

  void note_start() override { m_source.note_start(); }
  void note_kept(std::size_t count) override { m_source.note_kept(count); }
  [[nodiscard]] std::optional<outside_noise> noise() const override { return m_source.noise(); }

  void take(std::size_t wanted, block &taken) override {
    if (has_mixed) {
      m_clock.warm();
    }
    const double start_hz = m_clock.last_hz();
    m_source.take(wanted, taken);
    const double end_hz = m_clock.read();
    const double lowest_hz = std::min(start_hz, end_hz);
    taken.clock_hz = end_hz;
    taken.is_throttled = m_clock.is_throttled(lowest_hz);
    if (taken.use != block::fate::kept || m_clock.m_throttle_hz <= 0) {
      return;
    }
    if (taken.is_throttled && !m_clock.m_rig.learned.stays_throttled && m_pauses < most_pauses) {
      taken.use = block::fate::dropped;
      if (m_clock.is_throttled(end_hz)) {
        pause();
      }
    } else if (m_clock.note_rise(end_hz)) {
      taken.use = count_change(block::fate::restarts);
    } else if (is_below(lowest_hz, m_clock.warm_hz()) && !has_mixed) {
      taken.use = after_fall(taken.busy_seconds);
    }
    if (m_rest_ratio > 0) {
      m_clock.rest(std::min(m_rest_ratio * taken.busy_seconds, longest_rest_seconds));
    }
  }

private:
  static constexpr int most_pauses = 8;
  static constexpr int most_changes = 4;
  static constexpr double most_rest_ratio = 4;
  static constexpr double longest_rest_seconds = 0.5;
  /// A power cap takes hold within a launch of this length, however long the rest before it.
  static constexpr double long_launch_seconds = 0.05;

  void lengthen_rests() { m_rest_ratio = std::clamp(2 * m_rest_ratio, 1.0, most_rest_ratio); }

  void pause() {
    ++m_pauses;
    lengthen_rests();
    std::this_thread::sleep_for(
        std::chrono::duration<double>{m_clock.m_chosen.throttle_recovery_delay});
  }

  /// A clock that keeps changing its level is given up on.
  block::fate count_change(block::fate usual) {
    has_mixed |= ++m_changes > most_changes;
    return m_changes > most_changes ? block::fate::kept : usual;
  }

  block::fate after_fall(double busy_seconds) {
    const double level_hz = m_clock.warm_hz();
    m_clock.warm();
    if (is_below(m_clock.warm_hz(), level_hz)) {
      return count_change(block::fate::ends);
    }
    has_mixed = m_rest_ratio >= (busy_seconds < long_launch_seconds ? most_rest_ratio : 1);
    if (has_mixed) {
      m_rest_ratio = 0; // Waiting for the clock before each block takes its place.
      return block::fate::kept;
    }
    m_clock.note_cap(0);
    lengthen_rests();
    return block::fate::dropped;
  }

  sm_clock &m_clock;
  block_source &m_source;
  /// The rest after a block, over the time of its launches.
  double m_rest_ratio = 0;
  int m_pauses = 0;
  int m_changes = 0;
};

sm_clock::sm_clock(detail::state_data &data, const model::settings &chosen, gpu::device_rig &rig,
                   cudaStream_t stream)
    : m_data{data},
      m_chosen{chosen},
      m_rig{rig},
      m_stream{stream},
      m_throttle_hz{chosen.throttle_threshold *
                    static_cast<double>(data.device->get_sm_default_clock_rate())} {}

double sm_clock::rest(double seconds) {
  m_rig.probe_clock(m_stream, std::max(seconds, reading_seconds));
  m_rig.open_gate();
  gpu::wait_for_stream(m_stream);
  return m_last_hz = m_rig.clock_hz();
}

double sm_clock::read() { return rest(reading_seconds); }

double sm_clock::top_hz() const {
  const auto default_hz = static_cast<double>(m_data.device->get_sm_default_clock_rate());
  const auto *nvml = nvml_of(*m_data.device);
  try {
    // A GeForce boosts past the clock that CUDA calls its default.
    return nvml != nullptr ? std::max(default_hz, 1e6 * nvml->maximum_clock_mhz()) : default_hz;
  } catch (const std::runtime_error &) {
    return default_hz;
  }
}

void sm_clock::warm() {
  constexpr double probe_seconds = 0.002;
  constexpr double steady_seconds_at_goal = 0.01;
  // An A100 stays at 90% of its top for up to 0.43 s of load before it boosts.
  constexpr double boost_seconds = 0.6;
  constexpr double limit_seconds = 3;
  // A cap may be as slow to let go as it was to take hold.
  const double steady_seconds_below = std::max(boost_seconds, 2 * m_rig.learned.seconds_to_cap);
  const double goal_hz = warm_hz() > 0 ? warm_hz() : top_hz();
  const auto is_at_goal = [&] { return m_last_hz >= (1 - agreement) * goal_hz; };
  read();
  if (!is_at_goal()) {
    clock_steadiness seen;
    do {
      seen.add(rest(probe_seconds), probe_seconds);
    } while (seen.steady_seconds() <
                 (is_at_goal() ? steady_seconds_at_goal : steady_seconds_below) &&
             seen.total_seconds() < limit_seconds);
  }
  if (!note_rise(m_last_hz) && (warm_hz() == 0 || !is_at_goal())) {
    m_rig.learned.warm_clock_hz = m_last_hz;
  }
  m_rig.learned.highest_warm_hz = std::max(m_rig.learned.highest_warm_hz, warm_hz());
}

bool sm_clock::note_rise(double hz) {
  if (warm_hz() == 0 || !is_below(warm_hz(), hz)) {
    return false;
  }
  if (m_rig.learned.has_timed_a_state) {
    m_data.warn(model::warning_of::clock_rose,
                fmt::format("The SM clock rose from {:.0f} to {:.0f} MHz, so earlier times were "
                            "taken at a lower one.",
                            1e-6 * warm_hz(), 1e-6 * hz));
  }
  m_rig.learned.warm_clock_hz = hz;
  return true;
}

void sm_clock::note_cap(double load_seconds) {
  m_rig.learned.is_easily_capped = true;
  m_rig.learned.seconds_to_cap = std::max(m_rig.learned.seconds_to_cap, load_seconds);
}

series sm_clock::sample_at_warm_clock(block_source &source, const sampling_rules &rules) {
  warm();
  guard guarded{*this, source};
  auto taken = sample(guarded, rules);
  m_rig.learned.stays_throttled = taken.record.throttled_samples == taken.seconds.size();
  if (guarded.has_mixed) {
    m_data.warn(model::warning_of::clock_mixed,
                "The SM clock does not hold its level through a launch, even after a rest, so the "
                "time includes that change. A power cap does this to a long launch.");
  } else if (const double highest_hz = m_rig.learned.highest_warm_hz;
             taken.record.throttled_samples == 0 && is_below(warm_hz(), highest_hz) &&
             is_below(taken.record.clocks.back().hz, highest_hz)) {
    m_data.warn(model::warning_of::clock_fell,
                fmt::format("The SM clock fell from {:.0f} to {:.0f} MHz and did not come back, so "
                            "this state ran at the lower one. Check the GPU's cooling.",
                            1e-6 * highest_hz, 1e-6 * warm_hz()));
  }
  return taken;
}

} // namespace nvbench::measure
