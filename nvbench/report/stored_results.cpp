#include <nvbench/report/stored_results.hpp>

namespace nvbench::report {

model::results stored_results::view() const {
  const auto for_each_state = [this](std::size_t benchmark, const model::state_visitor &visit) {
    for (const auto &state : states[benchmark]) {
      visit(state);
    }
  };
  model::results viewed{&run, for_each_state, {}, partial_reason};
  viewed.for_every_state([&](const model::state_record &state) { ++viewed.counts[state.outcome]; });
  return viewed;
}

} // namespace nvbench::report
