#include <nvbench/measure/kinds/sustained_clock.hpp>

#include <algorithm>

namespace nvbench::measure {
namespace {

constexpr double settled_after_seconds = 0.5;
/// Under a cap, the clock can swing for about this long.
constexpr double longest_settling_seconds = 3;
constexpr int most_changes = 3;

} // namespace

void sustained_clock::start_settling(block &taken) {
  m_clock.note_cap(m_warm_seconds);
  m_stage = stage::settling;
  m_settling = {};
  taken.use = block::fate::restarts;
}

void sustained_clock::judge(block &taken) {
  const double hz = taken.clock_hz.value_or(0);
  taken.is_throttled = m_clock.is_throttled(hz);
  if (m_stage == stage::warm) {
    m_warm_seconds += taken.busy_seconds;
    if (is_below(hz, m_clock.warm_hz())) {
      start_settling(taken);
    } else if (m_clock.note_rise(hz)) {
      taken.use = block::fate::restarts;
    }
  } else if (m_stage == stage::settling) {
    taken.use = block::fate::dropped;
    m_settling.add(hz, taken.busy_seconds);
    const bool is_steady = m_settling.steady_seconds() >= settled_after_seconds;
    if (is_steady ||
        m_settling.total_seconds() >= std::min(longest_settling_seconds, m_time_limit / 2)) {
      m_stage = stage::settled;
      m_settled_hz = is_steady ? hz : 0;
    }
  } else if (m_settled_hz > 0 && (is_below(hz, m_settled_hz) || is_below(m_settled_hz, hz)) &&
             ++m_changes <= most_changes) {
    start_settling(taken);
  }
}

} // namespace nvbench::measure
