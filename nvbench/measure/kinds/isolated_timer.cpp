#include <nvbench/measure/kinds/isolated_timer.hpp>

#include <nvbench/gpu/runtime.hpp>
#include <nvbench/gpu/side_streams.hpp>

namespace nvbench::measure {

isolated_timer::reading isolated_timer::warm_up() { return watched_call(false, true); }

isolated_timer::reading isolated_timer::take_sample(bool looks_beyond) {
  return watched_call(true, looks_beyond);
}

isolated_timer::reading isolated_timer::take_trial(user_launcher &launcher, bool encloses) {
  m_looks_beyond = false;
  m_encloses = encloses;
  gpu::wait_for_every_device();
  return call(launcher, true);
}

isolated_timer::reading isolated_timer::watched_call(bool is_sample, bool looks_beyond) {
  m_looks_beyond = looks_beyond || m_bench.watches_next_call();
  m_encloses = false;
  if (m_looks_beyond && m_bench.launcher.has(detail::exec_flag::timer) &&
      !m_bench.chosen.allow_background_work) {
    gpu::wait_for_every_device(); // What the last call left running after its timer is no fault.
  }
  return call(m_bench.launcher, is_sample);
}

isolated_timer::reading isolated_timer::call(user_launcher &launcher, bool is_sample) {
  m_is_sample = is_sample;
  m_reading = {};
  m_reading.device_seconds = launcher.call_timed(*this);
  check_launches(launcher);
  return m_reading;
}

void isolated_timer::begin_region() {
  if (m_is_sample) {
    m_bench.prepare_sample();
    if (m_bench.chosen.profile) {
      m_capture.emplace();
    }
    if (m_bench.is_gated()) {
      m_bench.close_gate(m_encloses);
    }
  }
  if (is_ungated_sample()) {
    m_preemption.begin_region();
  }
  auto &events = m_bench.rig.events;
  m_host.restart();
  events.start(m_bench.stream);
  m_launcher.restart();
}

double isolated_timer::end_region() {
  m_reading.launcher_seconds += m_launcher.seconds();
  ++m_reading.regions;
  if (m_encloses) {
    gpu::join_all_streams(m_bench.stream);
  }
  auto &events = m_bench.rig.events;
  events.stop(m_bench.stream);
  m_bench.rig.open_gate();
  gpu::wait_for_stream(m_bench.stream);
  const double host_seconds = m_host.seconds();
  m_reading.host_seconds += host_seconds;
  if (is_ungated_sample()) {
    m_preemption.end_region(host_seconds);
  }

  m_capture.reset();
  m_reading.has_stalled |= m_is_sample && m_bench.is_gated() && m_bench.rig.gate_stalled();
  const double seconds = events.get_duration();
  // Here, and not after the call, whose untimed part may wait for the device.
  if (m_looks_beyond) {
    m_bench.look_for_untimed_work();
  }
  return seconds;
}

} // namespace nvbench::measure
