// Sets the states of one benchmark against each other. docs/figures.md gives the method.
#pragma once

#include <nvbench/compare/judge.hpp>
#include <nvbench/model/run_record.hpp>
#include <nvbench/model/table_request.hpp>

#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace nvbench::compare {

enum class placing : std::uint8_t { none, best, tie, only };

/// A device, and a position on each axis.
using point = std::pair<std::optional<int>, std::vector<std::size_t>>;

struct standing {
  /// One for each repetition.
  readings runs;
  bool has_failed = false;
  /// The reference's time over this one's.
  std::optional<double> speedup;
  std::optional<stats::interval> speedup_range;
  placing placed = placing::none;
  /// Of a heat's leader: the rivals that ran only on other GPUs of its model, as shards do.
  std::size_t rivals_elsewhere = 0;

  [[nodiscard]] double mean() const;
};

/// The points that differ only in the rival axes, fastest first.
using heat = std::vector<std::pair<const point, standing> *>;

class standings {
public:
  standings(const model::results &results, std::size_t benchmark, const model::contest &asked);
  standings(const standings &) = delete;
  standings &operator=(const standings &) = delete;

  /// Null if that configuration has no time, or failed in any repetition.
  [[nodiscard]] const standing *find(const model::planned_state &place) const;
  /// By their points with the rival axes' positions at 0.
  [[nodiscard]] const std::map<point, heat> &heats() const { return m_heats; }

private:
  [[nodiscard]] point point_of(const model::planned_state &place) const;
  void find_speedups(const std::vector<model::axis_point> &reference);
  void find_winners(const std::vector<std::size_t> &rival_axes);
  void count_rivals_elsewhere(const model::run_record &run, const std::set<point> &without_time);

  const model::benchmark_record &m_benchmark;
  /// For each axis and position, the first position of that value: an axis may list one twice.
  /// Repetitions all have position 0.
  std::vector<std::vector<std::size_t>> m_first_positions;
  std::map<point, standing> m_points;
  std::map<point, heat> m_heats;
};

} // namespace nvbench::compare
