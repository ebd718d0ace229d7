#include <nvbench/model/clock_rises.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace nvbench::model {
namespace {

double final_clock_hz(const measurement_record &series) {
  return series.clocks.empty() || !row_of(series.kind).is_on_device ? 0 : series.clocks.back().hz;
}

/// That of the first series, which does not run under a cap. 0 if none was read.
double warm_clock_hz(const state_record &record) {
  return record.measurements.empty() ? 0 : final_clock_hz(record.measurements.front());
}

} // namespace

bool clock_rises::note(std::uint64_t position, std::uint32_t process, const state_record &record) {
  if (!has_warning(record, warning_of::clock_rose) || warm_clock_hz(record) == 0) {
    return false;
  }
  auto &seen = m_rises.emplace_back(rise{position, process, record.place.device, 0});
  for (const auto &series : record.measurements) {
    seen.hz = std::max(seen.hz, final_clock_hz(series));
  }
  return true;
}

void clock_rises::mark(std::uint64_t position, finished_visit &visit) const {
  const double own_hz = m_rises.empty() ? 0 : warm_clock_hz(visit.record);
  if (own_hz == 0) {
    return;
  }
  auto &warnings = visit.record.warnings;
  warnings.erase(std::remove_if(warnings.begin(), warnings.end(),
                                [](const auto &each) { return each.is(warning_of::clock_rose); }),
                 warnings.end());
  const auto later = std::find_if(m_rises.begin(), m_rises.end(), [&](const rise &each) {
    return each.position >= position && each.process == visit.process &&
           each.device == visit.record.place.device && is_below(own_hz, each.hz);
  });
  if (later != m_rises.end()) {
    warnings.push_back({std::string{warning_of::clock_rose.name},
                        fmt::format("This ran at {:.0f} MHz, and the SM clock later rose to {:.0f} "
                                    "MHz. Run it again before you compare it with later states.",
                                    1e-6 * own_hz, 1e-6 * later->hz)});
  }
}

void settle_replacement(visit_history &visits) {
  const auto &latest = visits.back().record;
  if (latest.outcome == status::failed) {
    return;
  }
  const auto outdated = std::find_if(visits.begin(), visits.end() - 1, [&](const auto &each) {
    return has_warning(each.record, warning_of::clock_rose) &&
           each.record.is_dropped == latest.is_dropped &&
           is_below(warm_clock_hz(each.record), warm_clock_hz(latest));
  });
  if (outdated != visits.end() - 1) {
    *outdated = std::move(visits.back());
  }
  visits.pop_back();
}

} // namespace nvbench::model
