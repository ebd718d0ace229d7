#pragma once

#include <nvbench/benchmark_base.cuh>
#include <nvbench/model/baseline_test.hpp>
#include <nvbench/model/state_record.hpp>
#include <nvbench/run/shared_set_up.hpp>

namespace nvbench::run {

struct executed_state {
  model::state_record record;
  /// The benchmark threw `stop_runner_loop`.
  bool stops_run = false;
  /// A CUDA error has left this process unable to use the device.
  bool ruined_context = false;
};

/// Runs the benchmark's function for the state that `blank` names. Whatever that throws becomes
/// the state's failure. `next` is the state after it, if there is one.
executed_state execute(const benchmark_base &benchmark, model::state_record blank,
                       model::undecided_test is_undecided, shared_set_up &set_up,
                       const model::planned_state *next);

} // namespace nvbench::run
