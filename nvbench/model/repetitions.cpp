#include <nvbench/model/repetitions.hpp>

#include <nvbench/model/visits.hpp>

#include <algorithm>
#include <map>

namespace nvbench::model {
namespace {

std::vector<axis>::const_iterator find_repetitions(const benchmark_record &benchmark) {
  return std::find_if(benchmark.axes.begin(), benchmark.axes.end(),
                      [](const axis &each) { return each.is_repetition; });
}

/// The shards of a merged result ran in different processes, and none in this many.
std::uint32_t first_process_of(const state_record &row) { return row.source.value_or(0) << 16U; }

void visit_pooled(visit_history &rows, const pooled_visitor &visit) {
  std::vector<planned_state> places;
  for (const auto &each : rows) {
    places.push_back(each.record.place);
  }
  visit(pool_visits(rows), places);
}

} // namespace

planned_state first_repetition(const benchmark_record &benchmark, planned_state row) {
  if (const auto repetitions = find_repetitions(benchmark); repetitions != benchmark.axes.end()) {
    auto positions = axis_positions(benchmark, row.configuration);
    positions[static_cast<std::size_t>(repetitions - benchmark.axes.begin())] = 0;
    row.configuration = configuration_at(benchmark, positions);
  }
  return row;
}

void for_each_pooled_state(const results &all, std::size_t benchmark, const pooled_visitor &visit) {
  const auto &declared = all.run->benchmarks[benchmark];
  const auto repetitions = find_repetitions(declared);
  if (repetitions == declared.axes.end()) {
    return all.for_each_state(benchmark, [&](const auto &row) { visit(row, {row.place}); });
  }
  std::map<planned_state, visit_history> unfinished;
  all.for_each_state(benchmark, [&](const state_record &row) {
    const auto state = unfinished.try_emplace(first_repetition(declared, row.place)).first;
    state->second.push_back({first_process_of(row), row});
    if (state->second.size() == repetitions->size()) {
      visit_pooled(state->second, visit);
      unfinished.erase(state);
    }
  });
  for (auto &each : unfinished) {
    visit_pooled(each.second, visit);
  }
}

} // namespace nvbench::model
