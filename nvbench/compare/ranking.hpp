// Sets the states of one benchmark against each other. docs/method/verdicts.md gives the method.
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

enum class rank : std::uint8_t { none, best, tie, only, dropped };

/// A device, and a position on each axis.
using point = std::pair<std::optional<int>, std::vector<std::size_t>>;

struct ranked_point {
  /// One for each process.
  measured_means runs;
  bool has_failed = false;
  /// A race left it behind, so its time is rough and it cannot win.
  bool is_dropped = false;
  /// The reference's time over this one's.
  std::optional<double> speedup;
  std::optional<stats::interval> speedup_range;
  rank placed = rank::none;
  /// Its positions on the rival axes, and how much longer it takes than the first of its group.
  std::vector<std::size_t> setting;
  double loss = 0;
  /// Of the fastest in a group: the rivals that ran only on other GPUs of its model, as shards do.
  std::size_t rivals_elsewhere = 0;

  [[nodiscard]] double mean() const;
};

/// The points that differ only in the rival axes, fastest first, but the dropped ones last.
using rival_group = std::vector<std::pair<const point, ranked_point> *>;
using rival_groups = std::vector<const rival_group *>;

class ranking {
public:
  ranking(const model::results &results, std::size_t benchmark, const model::contest &asked);
  ranking(const ranking &) = delete;
  ranking &operator=(const ranking &) = delete;

  /// Null if that configuration has no time, or failed in any repetition.
  [[nodiscard]] const ranked_point *find(const model::planned_state &place) const;
  [[nodiscard]] rival_groups groups_on(std::optional<int> device) const;

private:
  [[nodiscard]] point point_of(const model::planned_state &place) const;
  void find_speedups(const std::vector<model::axis_point> &reference);
  void find_winners(const std::vector<std::size_t> &rival_axes);
  void count_rivals_elsewhere(const model::run_record &run, const std::set<point> &without_time);

  const model::benchmark_record &m_benchmark;
  /// For each axis and position, the first position of that value: an axis may list one twice.
  /// Repetitions all have position 0.
  std::vector<std::vector<std::size_t>> m_first_positions;
  std::map<point, ranked_point> m_points;
  /// By their points with the rival axes' positions at 0.
  std::map<point, rival_group> m_rival_groups;
};

} // namespace nvbench::compare
