#include <nvbench/measure/gpu_bench.hpp>

#include <nvbench/gpu/kernels.hpp>
#include <nvbench/gpu/runtime.hpp>

#include <algorithm>
#include <cmath>

namespace nvbench::measure {
namespace {

constexpr double block_probe_seconds = 20e-6;
constexpr int max_stalls = 4;
constexpr int max_throttle_drops = 8;

namespace clock_rise {
constexpr double probe_seconds = 0.002;
/// Readings within this fraction of each other are steady.
constexpr double tolerance = 0.01;
/// At first, a steady clock is trusted soon if it is near the default one, and otherwise only
/// later: it may be a pause on the way up, or a locked or capped clock.
constexpr double near_default = 0.9;
constexpr double steady_seconds_if_near = 0.02;
constexpr double steady_seconds_otherwise = 0.3;
constexpr double limit_seconds = 2;
} // namespace clock_rise

} // namespace

gpu_bench::gpu_bench(const device_info &device, user_launcher &users_launcher,
                     const model::settings &settings)
    : rig{gpu::device_rig::of(device)},
      launcher{users_launcher},
      chosen{settings},
      stream{launcher.context.get_stream()},
      m_default_clock_hz{static_cast<double>(device.get_sm_default_clock_rate())},
      m_resets_persisting_lines{chosen.cache != "warm" && gpu::device_rig::has_persisting_l2()},
      // A stalled sample is taken again, which a single run does not allow.
      m_is_gated{!chosen.disable_blocking_kernel && !is_single_run() &&
                 !launcher.has(detail::exec_flag::sync)} {
  if (chosen.cache != "warm") {
    rig.prepare_flush(stream);
  }
}

gpu_bench::~gpu_bench() { rig.open_gate(); }

void gpu_bench::close_gate() { rig.close_gate(stream, m_patience, chosen.blocking_kernel_timeout); }

void gpu_bench::note_stall(double host_seconds, bool follows_a_stall) {
  if (follows_a_stall || ++m_stalls == max_stalls) {
    m_is_gated = false;
    m_has_abandoned_gate = true;
    throw gate_abandoned{};
  }
  // A launcher that is just slow on the host passes the next try; one that waits never does.
  m_patience = std::max(m_patience, 2 * host_seconds);
}

void gpu_bench::release_persisting_lines() const {
  if (m_resets_persisting_lines) {
    // The untimed part of a launcher may still be running, and filling such lines.
    if (launcher.has(detail::exec_flag::timer)) {
      gpu::wait_for_stream(stream);
    }
    gpu::device_rig::reset_persisting_l2();
  }
}

void gpu_bench::flush() {
  if (chosen.cache == "cold") {
    rig.flush_by_reading(stream);
  } else if (chosen.cache == "dirty") {
    rig.flush_by_writing(stream);
  }
  // Without this wait, the flush would hide the launcher's host time.
  gpu::wait_for_stream(stream);
}

void gpu_bench::prepare_sample() {
  // The device deals launches out in turn, and their place in that cycle of 4 or 8 can change a
  // time by 1 us. With a fixed number of launches to a sample, a series could stay at one place.
  if (!is_single_run() && std::bernoulli_distribution{}(m_coin)) {
    gpu::launch_empty(stream);
  }
  release_persisting_lines();
  flush();
}

double gpu_bench::read_clock(double window_seconds) {
  rig.probe_clock(stream, window_seconds);
  rig.open_gate();
  gpu::wait_for_stream(stream);
  return rig.clock_hz();
}

double gpu_bench::finish_block() { return read_clock(block_probe_seconds); }

void gpu_bench::warm_clock() {
  using namespace clock_rise;
  auto &warm_hz = rig.learned.warm_clock_hz;
  const auto is_back = [&](double hz) { return warm_hz > 0 && hz >= (1 - tolerance) * warm_hz; };
  double hz = read_clock(block_probe_seconds);
  double level_hz = 0;
  double steady = 0;
  for (int probe = 0; !is_back(hz) && probe * probe_seconds < limit_seconds; ++probe) {
    if (hz = read_clock(probe_seconds); std::abs(hz - level_hz) > tolerance * hz) {
      level_hz = hz;
      steady = 0;
    }
    steady += probe_seconds;
    // After a power cap, the clock rests for up to 60 ms at levels just short of the warm one.
    const bool is_near = warm_hz == 0 && level_hz >= near_default * m_default_clock_hz;
    if (steady >= (is_near ? steady_seconds_if_near : steady_seconds_otherwise)) {
      break;
    }
  }
  warm_hz = is_back(hz) ? std::max(warm_hz, hz) : hz;
}

series gpu_bench::sample_device(block_source &source, sampling_rules rules) {
  rules.samples_ahead = true;
  rules.min_clock_hz = chosen.throttle_threshold * m_default_clock_hz;
  rules.max_drops = rig.learned.stays_throttled ? 0 : max_throttle_drops;
  rules.recovery_delay = std::max(chosen.throttle_recovery_delay, 0.0);

  series taken;
  try {
    taken = sample(source, rules);
  } catch (const gate_abandoned &) {
    taken = sample(source, rules);
  }
  taken.record.is_gated = m_is_gated;
  if (!taken.record.clocks.empty()) {
    rig.learned.stays_throttled = taken.record.throttled_samples == taken.seconds.size();
  }
  return taken;
}

} // namespace nvbench::measure
