// A state that sees the SM clock rise has a good time. The doubt belongs to the states before it.
#pragma once

#include <nvbench/model/visits.hpp>

#include <vector>

namespace nvbench::model {

/// Whether `hz` is under `level_hz` by more than the 15 MHz step or two by which a warm clock
/// moves.
inline bool is_below(double hz, double level_hz) { return hz < 0.98 * level_hz; }

/// The rises in one run. Each visit is known by a `position` that grows through the run.
class clock_rises {
public:
  /// Returns whether the visit saw a rise.
  bool note(std::uint64_t position, std::uint32_t process, const state_record &record);

  /// Leaves `visit` with the warning `clock_rose` just if a rise has outdated its time.
  void mark(std::uint64_t position, finished_visit &visit) const;

private:
  struct rise {
    std::uint64_t position;
    std::uint32_t process;
    std::optional<int> device;
    double hz;
  };

  std::vector<rise> m_rises;
};

/// For a history whose last visit was made to replace an outdated one. It does so if it ran at a
/// higher clock. Otherwise it is dropped, unless it failed.
void settle_replacement(visit_history &visits);

} // namespace nvbench::model
