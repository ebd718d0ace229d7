#include <nvbench/measure/gpu_bench.hpp>

#include <nvbench/gpu/kernels.hpp>
#include <nvbench/gpu/runtime.hpp>
#include <nvbench/gpu/side_streams.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace nvbench::measure {

gpu_bench::gpu_bench(detail::state_data &data, user_launcher &users_launcher,
                     const model::settings &settings)
    : rig{gpu::device_rig::of(*data.device)},
      launcher{users_launcher},
      chosen{settings},
      context{data.context},
      stream{launcher.context.get_stream()},
      clock{data, chosen, rig, stream},
      m_words{*data.words},
      // A stalled sample is taken again, which a single run does not allow.
      m_is_gated{!chosen.disable_blocking_kernel && !is_single_run() && chosen.exact_calls != 1 &&
                 !launcher.has(detail::exec_flag::sync)},
      m_resets_persisting_lines{chosen.cache != "warm" &&
                                gpu::device_rig::persisting_l2_bytes() != 0} {
  try {
    rig.events.start(stream);
  } catch (const std::runtime_error &) {
    throw std::runtime_error{fmt::format("The timed stream cannot be used on device {}: {}. Give "
                                         "{} a stream of that device, and keep it alive.",
                                         data.device->get_id(), gpu::describe(cudaGetLastError()),
                                         m_words.set_stream)};
  }
  if (chosen.disable_persisting_l2_cache) {
    m_no_persisting_lines.emplace();
  }
  if (chosen.cache != "warm") {
    rig.prepare_flush(stream);
  }
}

gpu_bench::~gpu_bench() { rig.open_gate(); }

void gpu_bench::close_gate(bool holds_all_streams) {
  rig.close_gate(stream, m_patience, chosen.blocking_kernel_timeout);
  if (holds_all_streams || gates_all_streams) {
    gpu::fork_all_streams(stream);
  }
}

bool gpu_bench::survives_gate(bool has_stalled, double host_seconds, block &taken) {
  constexpr int max_stalls = 4;
  const bool follows_a_stall = std::exchange(m_has_just_stalled, has_stalled);
  if (!has_stalled) {
    return true;
  }
  ++taken.set_aside[model::set_aside_cause::stall];
  if (follows_a_stall || ++m_stalls == max_stalls) {
    m_is_gated = false;
    m_has_abandoned_gate = true;
    taken.reject(block::fate::restarts, model::set_aside_cause::stall);
  }
  // A launcher that is just slow on the host passes the next try; one that waits never does.
  m_patience = std::max(m_patience, 2 * host_seconds);
  return false;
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

void gpu_bench::look_for_untimed_work() {
  if (chosen.allow_background_work) {
    return;
  }
  // A pause of the host looks like such work, but not in four calls in a row, or ten close ones.
  constexpr int evidence_needed = 10;
  constexpr int in_a_row = 3;
  ++m_looks;
  if (gpu::has_work_beyond(stream, rig.events)) {
    m_evidence += m_evidence > 0 && m_last_sighting == m_looks - 1 ? in_a_row : 1;
    m_last_sighting = m_looks;
  } else if (m_looks - m_last_sighting >=
             std::clamp(m_last_sighting, watched_calls / 4, watched_calls)) {
    m_evidence = 0;
  }
  if (m_evidence >= evidence_needed) {
    fail_for_untimed_work();
  }
}

void gpu_bench::fail_for_untimed_work() const {
  throw std::runtime_error{fmt::format(
      "Work on another stream or device outlasts the timed stream, so the time would be too "
      "short. Launch on the timed stream, make it wait for the other with cudaStreamWaitEvent, "
      "or synchronize in the {} and pass {}. If that work is not meant to be timed, pass {}.",
      m_words.launcher, m_words.sync, m_words.background_work)};
}

series gpu_bench::sample_isolated(block_source &source, sampling_rules rules) {
  rules.samples_ahead = true;
  // A single run launches nothing but the flush and the user's work.
  auto taken = is_single_run() ? sample(source, rules) : clock.sample_at_warm_clock(source, rules);
  taken.record.is_gated = m_is_gated;
  taken.record.cache = chosen.cache;
  return taken;
}

} // namespace nvbench::measure
