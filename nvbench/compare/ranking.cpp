#include <nvbench/compare/ranking.hpp>

#include <nvbench/compare/quantity.hpp>
#include <nvbench/model/repetitions.hpp>
#include <nvbench/stats/moments.hpp>

#include <algorithm>

namespace nvbench::compare {
namespace {

std::vector<std::size_t> first_positions(const model::axis &of) {
  std::map<std::string, std::size_t> seen;
  std::vector<std::size_t> firsts(of.size());
  for (std::size_t i = 0; i < firsts.size() && !of.is_repetition; ++i) {
    firsts[i] = seen.try_emplace(model::to_text(of.value_at(i)), i).first->second;
  }
  return firsts;
}

void place_rivals(rival_group &rivals) {
  std::stable_sort(rivals.begin(), rivals.end(), [](const auto *a, const auto *b) {
    return std::pair{a->second.is_dropped, a->second.mean()} <
           std::pair{b->second.is_dropped, b->second.mean()};
  });
  auto &leader = rivals.front()->second;
  leader.placed = rivals.size() == 1 ? rank::only : rank::best;
  const auto finalists = std::count_if(rivals.begin(), rivals.end(),
                                       [](const auto *each) { return !each->second.is_dropped; });
  for (auto *each : rivals) {
    auto &rival = each->second;
    // A rough time may lie below the winner's by luck.
    rival.loss = std::max(0.0, rival.mean() / leader.mean() - 1);
    if (rival.is_dropped) {
      rival.placed = rank::dropped;
    } else if (&rival != &leader) {
      // Any of the rivals could beat the truly fastest by luck, so they share the risk.
      test_rules rules;
      rules.risk_share = 1 / static_cast<double>(finalists - 1);
      if (judge_runs(leader.runs, rival.runs, rules).outcome != verdict::slow) {
        leader.placed = rival.placed = rank::tie;
      }
    }
  }
}

} // namespace

double ranked_point::mean() const {
  stats::moments means;
  for (const auto &each : runs) {
    means.add(each.mean);
  }
  return means.mean();
}

ranking::ranking(const model::results &results, std::size_t benchmark, const model::contest &asked)
    : m_benchmark{results.run->benchmarks[benchmark]} {
  if (asked.reference.empty() && asked.rival_axes.empty()) {
    return;
  }
  for (const auto &each : m_benchmark.axes) {
    m_first_positions.push_back(first_positions(each));
  }
  model::for_each_pooled_state(results, benchmark, [&](const auto &state, const auto &) {
    auto &entry = m_points[point_of(state.place)];
    entry.has_failed = entry.has_failed || state.outcome == model::status::failed;
    entry.is_dropped = entry.is_dropped || state.is_dropped;
    if (const auto time =
            state.outcome == model::status::passed ? read_quantity({}, state) : std::nullopt;
        time && time->taken.mean > 0) {
      const auto runs = time->runs();
      entry.runs.insert(entry.runs.end(), runs.begin(), runs.end());
    }
  });
  std::set<point> without_time;
  for (const auto &[own, entry] : m_points) {
    if (entry.has_failed || entry.runs.empty()) {
      without_time.insert(own);
    }
  }
  for (const auto &each : without_time) {
    m_points.erase(each);
  }
  if (!asked.reference.empty()) {
    find_speedups(asked.reference);
  }
  if (!asked.rival_axes.empty()) {
    find_winners(asked.rival_axes);
    count_rivals_elsewhere(*results.run, without_time);
  }
}

const ranked_point *ranking::find(const model::planned_state &place) const {
  const auto found = m_points.empty() ? m_points.end() : m_points.find(point_of(place));
  return found != m_points.end() ? &found->second : nullptr;
}

rival_groups ranking::groups_on(std::optional<int> device) const {
  rival_groups found;
  for (auto each = m_rival_groups.lower_bound({device, {}});
       each != m_rival_groups.end() && each->first.first == device; ++each) {
    found.push_back(&each->second);
  }
  return found;
}

point ranking::point_of(const model::planned_state &place) const {
  auto positions = model::axis_positions(m_benchmark, place.configuration);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    positions[i] = m_first_positions[i][positions[i]];
  }
  return {place.device, std::move(positions)};
}

void ranking::find_speedups(const std::vector<model::axis_point> &reference) {
  for (auto &[own, entry] : m_points) {
    auto wanted = own;
    for (const auto &each : reference) {
      wanted.second[each.axis] = each.position;
    }
    if (wanted == own) {
      entry.speedup = 1;
    } else if (const auto found = m_points.find(wanted); found != m_points.end()) {
      // The change from this state's time to the reference's is the speed-up, less one.
      const auto judged = judge_runs(entry.runs, found->second.runs, {});
      entry.speedup = found->second.mean() / entry.mean();
      if (judged.range) {
        entry.speedup_range = {std::min(*entry.speedup, 1 + judged.range->low),
                               std::max(*entry.speedup, 1 + judged.range->high)};
      }
    }
  }
}

void ranking::find_winners(const std::vector<std::size_t> &rival_axes) {
  for (auto &entry : m_points) {
    auto shared = entry.first;
    for (const auto axis : rival_axes) {
      entry.second.setting.push_back(std::exchange(shared.second[axis], 0));
    }
    m_rival_groups[shared].push_back(&entry);
  }
  for (auto &each : m_rival_groups) {
    place_rivals(each.second);
  }
}

void ranking::count_rivals_elsewhere(const model::run_record &run,
                                     const std::set<point> &without_time) {
  if (model::device_ids(m_benchmark).size() < 2) {
    return;
  }
  using positions = point::second_type;
  const auto on_any_gpu = [&](const point &shared) {
    return std::pair{model::device_name(run, shared.first.value_or(-1)), shared.second};
  };
  std::map<std::pair<std::string, positions>, std::set<positions>> fields;
  for (const auto &[shared, rivals] : m_rival_groups) {
    auto &field = fields[on_any_gpu(shared)];
    for (const auto *each : rivals) {
      field.insert(each->first.second);
    }
  }
  for (auto &[shared, rivals] : m_rival_groups) {
    auto &leader = rivals.front()->second;
    for (const auto &each : fields[on_any_gpu(shared)]) {
      if (const point here{shared.first, each};
          m_points.count(here) + without_time.count(here) == 0) {
        ++leader.rivals_elsewhere;
        leader.placed = leader.is_dropped ? rank::dropped : rank::tie;
      }
    }
  }
}

} // namespace nvbench::compare
