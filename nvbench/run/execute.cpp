#include <nvbench/run/execute.hpp>

#include <nvbench/device_manager.cuh>
#include <nvbench/gpu/runtime.hpp>
#include <nvbench/measure/leftover_error.hpp>
#include <nvbench/model/access.hpp>
#include <nvbench/model/current_exception.hpp>

#include <fmt/format.h>

#include <cxxabi.h>

namespace nvbench::run {
namespace {

using detail::access;

/// A benchmark on "every device" of a machine that has none.
bool lacks_device(const benchmark_base &benchmark, const model::planned_state &place) {
  return !benchmark.get_is_cpu_only() && !place.device && !access::data(benchmark).record.devices;
}

/// Returns whether the benchmark asked to stop the run.
bool call_benchmark(const detail::type_sweep &sweep, state &current, shared_set_up &set_up) {
  auto &data = access::data(current);
  try {
    set_up.enter(current);
    sweep.functions[current.get_type_config_index()](sweep.callable, current);
    if (!current.is_skipped() && !data.has_executed) {
      data.fail("The benchmark returned without calling state.exec or state.skip.");
    }
    if (data.device && !current.is_skipped()) {
      measure::check_leftover_error(data, sweep.last_error, "after");
    }
  } catch (const stop_runner_loop &stop) {
    current.skip(stop.what());
    return true;
  } catch (const abi::__forced_unwind &) {
    throw; // Swallowing the end of a thread aborts the process.
  } catch (...) {
    data.fail(model::describe_current_exception());
  }
  return false;
}

executed_state execute_on_ready_device(const benchmark_base &benchmark, model::state_record blank,
                                       model::undecided_test is_undecided, shared_set_up &set_up,
                                       const model::planned_state *next) {
  const auto &sweep = access::data(benchmark).sweep;
  auto current = access::make_state(benchmark, std::move(blank));
  auto &data = access::data(current);
  data.is_undecided = std::move(is_undecided);
  executed_state executed;
  executed.stops_run = call_benchmark(sweep, current, set_up);
  if (data.device) {
    const auto health = gpu::check_device(data.device->get_id());
    if (health.error != cudaSuccess) {
      data.fail(fmt::format("The benchmark's work on the device failed: {}.",
                            gpu::describe(health.error)));
    }
    executed.ruined_context = health.is_ruined;
  }
  if (executed.ruined_context) {
    set_up.abandon();
  }
  set_up.leave(current, next);
  executed.record = access::take_record(current);
  return executed;
}

} // namespace

executed_state execute(const benchmark_base &benchmark, model::state_record blank,
                       model::undecided_test is_undecided, shared_set_up &set_up,
                       const model::planned_state *next) {
  try {
    if (lacks_device(benchmark, blank.place)) {
      throw std::runtime_error{fmt::format("The benchmark needs a GPU, but {}.",
                                           device_manager::get().get_absence_reason())};
    }
    if (blank.place.device) {
      device_info{*blank.place.device}.set_active();
      // What an earlier state or hook left behind is no fault of this state.
      static_cast<void>(measure::take_last_error(access::data(benchmark).sweep.last_error));
    }
  } catch (const std::runtime_error &error) {
    blank.outcome = model::status::failed;
    blank.reason = error.what();
    return {std::move(blank)};
  }
  return execute_on_ready_device(benchmark, std::move(blank), std::move(is_undecided), set_up,
                                 next);
}

} // namespace nvbench::run
