#include "power_meter.hpp"

#include "hardware.hpp"

#include <algorithm>

namespace standin {
namespace {

constexpr std::size_t samples_kept = 120;

} // namespace

power_meter::power_meter() : m_samples{{power_period_us, hardware::resting_milliwatts}} {}

void power_meter::pass(double duration_ns, bool is_loaded) {
  constexpr double period_ns = 1e3 * power_period_us;
  for (double left_ns = std::min(duration_ns, samples_kept * period_ns); left_ns > 0;) {
    const double step_ns = std::min(left_ns, period_ns - m_passed_ns);
    const bool ends_period = step_ns < left_ns;
    left_ns -= step_ns;
    m_passed_ns += step_ns;
    m_loaded_ns += is_loaded ? step_ns : 0;
    if (ends_period) {
      const double added =
          (hardware::loaded_milliwatts - hardware::resting_milliwatts) * m_loaded_ns / period_ns;
      m_samples.push_back({m_samples.back().taken_at + power_period_us,
                           hardware::resting_milliwatts + static_cast<unsigned>(added)});
      m_passed_ns = m_loaded_ns = 0;
    }
    if (m_samples.size() > samples_kept) {
      m_samples.pop_front();
    }
  }
}

} // namespace standin
