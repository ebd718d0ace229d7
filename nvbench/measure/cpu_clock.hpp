// The clock of the core that runs a CPU-only state. No system call tells it in a virtual machine,
// so it is measured, by a chain of operations that each wait for the one before.
#pragma once

#include <optional>

namespace nvbench::measure {

class cpu_clock {
public:
  /// Whether a block that has taken this long must end, so that the clock can be read.
  [[nodiscard]] bool is_due(double block_seconds) const;

  /// The clock of a block that has just ended. Absent until the first reading is due, so that the
  /// shortest series pay for none.
  std::optional<double> hz_of_block(double block_seconds);

private:
  std::optional<double> m_latest_hz;
  double m_unread_seconds = 0;
};

} // namespace nvbench::measure
