#include "workload.hpp"

#include "hardware.hpp"

#include <algorithm>
#include <cmath>

namespace standin {

workload::workload(const settings &chosen, counts &counted)
    : m_settings(chosen),
      m_counts(counted),
      m_random(chosen.seed),
      m_noise_sigma(std::sqrt(std::log1p(chosen.noise * chosen.noise))),
      m_histories(static_cast<std::size_t>(chosen.devices)),
      m_meters(m_histories.size()) {}

task workload::admit(const work &asked, int device, double now_ns) {
  task job = asked.job;
  history &past = m_histories[static_cast<std::size_t>(device)];
  power_meter &meter = m_meters[static_cast<std::size_t>(device)];
  if (now_ns > past.free_at_ns) {
    meter.pass(now_ns - past.free_at_ns, false);
    add_strain(past, past.free_at_ns - now_ns);
    past.free_at_ns = now_ns;
  }
  switch (asked.kind) {
  case work_kind::marker: return job;
  case work_kind::user_kernel:
  case work_kind::sleep_kernel:
    ++m_counts.user_launches;
    m_counts.profiled_launches += m_is_profiling ? 1U : 0U;
    job.duration_ns = user_kernel_ns(asked, past);
    break;
  case work_kind::harness_memset: ++m_counts.harness_memsets; break;
  case work_kind::gate_kernel: ++m_counts.gates; break;
  case work_kind::flush_kernel: ++m_counts.flushes; break;
  case work_kind::clock_kernel: settle_clock_kernel(job, asked.reading, past); break;
  case work_kind::user_transfer:
  case work_kind::other_harness_kernel: break;
  }
  if (asked.kind >= work_kind::harness_memset) {
    ++m_counts.harness_launches;
    m_counts.harness_ns += job.duration_ns;
  } else {
    m_counts.user_ns += job.duration_ns;
  }
  past.busy_ns += job.duration_ns;
  past.free_at_ns += job.duration_ns;
  add_strain(past, follows_clock(asked) ? job.duration_ns : -job.duration_ns);
  meter.pass(job.duration_ns, follows_clock(asked));
  return job;
}

power_report workload::report_power(int device) const {
  return {m_settings.power_cap.clock_fraction < 1 ? hardware::lowered_limit_milliwatts
                                                  : hardware::default_limit_milliwatts,
          m_meters[static_cast<std::size_t>(device)].samples()};
}

/// A sleep kernel that lasts its argument only watches the timer, and draws little power.
bool workload::follows_clock(const work &asked) const {
  return asked.kind == work_kind::user_kernel ||
         (asked.kind == work_kind::sleep_kernel &&
          (m_settings.kernel_ns || !m_settings.trace_seconds.empty()));
}

/// The duration at the default clock; `untold_ns` applies if the settings name none.
double workload::next_nominal_ns(double untold_ns) {
  const std::vector<float> &trace = m_settings.trace_seconds;
  if (!trace.empty()) {
    return double{trace[(m_counts.user_launches - 1) % trace.size()]} * 1e9;
  }
  const double mean_ns = m_settings.kernel_ns.value_or(untold_ns);
  if (m_noise_sigma == 0) {
    return mean_ns;
  }
  // Log-normal with a mean of one: clipping a normal at zero would bias it.
  return mean_ns * std::exp(m_noise_sigma * (m_normal(m_random) - m_noise_sigma / 2));
}

double workload::user_kernel_ns(const work &asked, const history &past) {
  constexpr double default_kernel_ns = 10e3;
  if (!follows_clock(asked)) {
    return next_nominal_ns(asked.job.duration_ns);
  }
  const double nominal_ns = next_nominal_ns(default_kernel_ns);
  const double drift_factor = 1 + m_settings.drift * m_nominal_total_ns * 1e-9;
  m_nominal_total_ns += nominal_ns;
  return nominal_ns * drift_factor / clock_fraction(past);
}

void workload::settle_clock_kernel(task &job, nvbench::gpu::clock_reading *reading,
                                   history past) const {
  const double step_ns = std::max(m_settings.timer_step_ns, 1.0);
  job.duration_ns = std::max(std::ceil(job.duration_ns / step_ns), 1.0) * step_ns;
  past.busy_ns += job.duration_ns / 2;
  add_strain(past, -job.duration_ns / 2);
  const double cycles_per_ns = hardware::default_clock_khz * 1e-6 * clock_fraction(past);
  const nvbench::gpu::clock_reading result{
      static_cast<std::uint64_t>(std::llround(job.duration_ns * cycles_per_ns)),
      static_cast<std::uint64_t>(std::llround(job.duration_ns))};
  job.effect = [reading, result] { *reading = result; };
}

void workload::add_strain(history &past, double load_ns) const {
  const double limit_ns = m_settings.power_cap.after_ns;
  past.strain_ns = std::clamp(past.strain_ns + load_ns, 0.0, limit_ns);
  past.is_capped = past.strain_ns > 0 && (past.is_capped || past.strain_ns == limit_ns);
}

/// The SM clock over its default, as of the latest user launch.
double workload::clock_fraction(const history &past) const {
  double fraction = past.is_capped ? m_settings.power_cap.clock_fraction : 1;
  if (past.busy_ns < m_settings.clock_ramp_ns) {
    constexpr double idle = double{hardware::idle_clock_khz} / hardware::default_clock_khz;
    fraction = std::min(fraction, idle + (1 - idle) * past.busy_ns / m_settings.clock_ramp_ns);
  }
  if (past.busy_ns < m_settings.clock_plateau.after_ns) {
    fraction = std::min(fraction, m_settings.clock_plateau.clock_fraction);
  }
  const throttle_window &window = m_settings.throttle;
  const std::uint64_t launch = std::max<std::uint64_t>(m_counts.user_launches, 1) - 1;
  const bool is_throttled =
      launch >= window.first && (window.count == 0 || launch - window.first < window.count);
  return is_throttled ? std::min(fraction, window.clock_fraction) : fraction;
}

} // namespace standin
