// The clock of the core that runs a CPU-only state. No system call tells it in a virtual machine,
// so it is measured, by a chain of operations that each wait for the one before.
#pragma once

#include <nvbench/stats/moments.hpp>

#include <optional>

namespace nvbench::measure {

class cpu_clock {
public:
  /// Call it between samples, with the time that the last one took. It reads the clock when due.
  void note_elapsed(double seconds);

  /// The mean clock since the last call. Absent until the first reading, so that the shortest
  /// series pay for none.
  std::optional<double> take_hz();

private:
  stats::moments m_readings;
  double m_latest_hz = 0;
  double m_unread_seconds = 0;
};

} // namespace nvbench::measure
