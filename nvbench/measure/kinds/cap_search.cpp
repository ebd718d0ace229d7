#include <nvbench/measure/kinds/cap_search.hpp>

#include <nvbench/measure/machine_state.hpp>

#include <algorithm>
#include <limits>

namespace nvbench::measure {
namespace {

/// An H100's power cap takes hold some 30 ms into a heavy load.
constexpr double short_search_seconds = 0.06;
/// As long as NVBench's batch, for a load that may be near the limit.
constexpr double long_search_seconds = 0.5;
/// A load that draws less than this share of the limit will not reach it as the chip warms.
constexpr double safe_power_share = 0.8;
/// A load that draws more than the limit must meet the cap, however late.
constexpr double longest_search_seconds = 3;
/// Shorter launches leave the device idle for much of the time, between them and as each fills and
/// drains. They are searched only on a device that is easily capped.
constexpr double least_heavy_launch_seconds = 20e-6;
/// Such is one that draws this share of its limit before any batch.
constexpr double tight_resting_share = 1.0 / 3;

} // namespace

cap_search::cap_search(gpu::device_rig &rig, double launch_seconds)
    : m_rig{rig},
      m_is_needed{launch_seconds >= least_heavy_launch_seconds},
      m_seconds{long_search_seconds},
      m_next_look_seconds{short_search_seconds} {}

void cap_search::begin() {
  auto &is_easily_capped = m_rig.learned.is_easily_capped;
  if (!m_is_needed && is_easily_capped == false) {
    return;
  }
  const auto before = power_after(0);
  if (!is_easily_capped.has_value()) {
    is_easily_capped = !before.empty() && before.back().share_of_limit > tight_resting_share;
  }
  m_is_needed |= *is_easily_capped;
  m_start = before.empty() ? 0 : before.back().taken_at;
}

std::vector<gpu::power_sample> cap_search::power_after(unsigned long long taken_at) const {
  const auto *nvml = nvml_of(m_rig.device());
  return nvml != nullptr ? nvml->power_after(taken_at) : std::vector<gpu::power_sample>{};
}

void cap_search::add_load(double seconds) {
  m_load_seconds += seconds;
  if (!m_is_needed || m_start == 0 || m_load_seconds < m_next_look_seconds) {
    return;
  }
  // The first sample may be mostly of the time before the load.
  const auto samples = power_after(m_start);
  const bool is_known = samples.size() > 1;
  if (is_known) {
    const auto peak = std::max_element(samples.begin(), samples.end(), [](auto a, auto b) {
      return a.share_of_limit < b.share_of_limit;
    });
    m_seconds = peak->share_of_limit < safe_power_share ? short_search_seconds
                : samples.back().share_of_limit > 1     ? longest_search_seconds
                                                        : long_search_seconds;
  }
  m_next_look_seconds = is_known || m_load_seconds > long_search_seconds
                            ? std::numeric_limits<double>::infinity()
                            : m_load_seconds + short_search_seconds;
}

} // namespace nvbench::measure
