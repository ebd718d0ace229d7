// Tests for a real GPU. On the stand-in runtime they skip what needs device code to run.
#include "kernels.hpp"

#include <examples/device_buffer.cuh>
#include <nvbench/cuda_stream.cuh>
#include <nvbench/gpu/device_rig.hpp>
#include <nvbench/gpu/runtime.hpp>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <sys/wait.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <numeric>
#include <thread>

namespace gpu_check {
namespace {

namespace gpu = nvbench::gpu;
using nlohmann::json;

bool is_on_standin() { return nvbench::device_info{0}.get_name() == "Stand-in GPU"; }

struct finished_run {
  int status = 0;
  std::vector<json> states;
};

/// Runs a program that lies beside this one. The shell reads `arguments`.
finished_run run(const std::string &program, const std::string &arguments) {
  const auto path = std::filesystem::read_symlink("/proc/self/exe").replace_filename(program);
  setenv("PROGRAM", path.c_str(), 1);
  const auto command = "exec \"$PROGRAM\" --quiet --json stdout --devices 0 " + arguments;
  std::FILE *output = popen(command.c_str(), "r");
  if (output == nullptr) {
    throw std::runtime_error{"Could not start " + program};
  }
  const auto results = json::parse(output, nullptr, false);
  const int status = pclose(output);
  if (results.is_discarded()) {
    throw std::runtime_error{program + " wrote no JSON."};
  }
  finished_run finished{WIFEXITED(status) ? WEXITSTATUS(status) : -1, {}};
  for (const auto &benchmark : results.at("benchmarks")) {
    const auto &states = benchmark.at("states");
    finished.states.insert(finished.states.end(), states.begin(), states.end());
  }
  return finished;
}

finished_run run_benchmarks(const std::string &arguments) {
  return run("nvbench.gpu.benchmarks", "--timeout 1 " + arguments);
}

/// Events add a few microseconds to a kernel, and a launch and a wait add more.
constexpr double event_excess = 10e-6;
constexpr double host_excess = 60e-6;

void expect_time(const json &state, const char *measurement, double seconds, double most_excess) {
  SCOPED_TRACE(state.at("name").get<std::string>() + ", " + measurement);
  ASSERT_EQ(state.at("status"), "passed") << state.value("skip_reason", "");
  const double mean = state.at("measurements").at(measurement).at("mean");
  constexpr double coarsest_timer_step = 1.024e-6;
  EXPECT_GE(mean, 0.99 * seconds - coarsest_timer_step);
  EXPECT_LE(mean, 1.01 * seconds + most_excess);
}

void expect_short_spin(const json &state) { expect_time(state, "cold", 100e-6, event_excess); }

bool was_gated(const json &state) {
  return state.at("measurements").at("cold").at("method").at("gated");
}

/// The middle one of three states fails, for a reason that holds `cause`.
void expect_lone_failure(const finished_run &finished, const std::string &cause) {
  EXPECT_EQ(finished.status, 2);
  ASSERT_EQ(finished.states.size(), 3U);
  expect_short_spin(finished.states[0]);
  EXPECT_EQ(finished.states[1].at("status"), "failed");
  const auto reason = finished.states[1].value("skip_reason", "");
  EXPECT_NE(reason.find(cause), std::string::npos) << reason;
  expect_short_spin(finished.states[2]);
}

TEST(kernels, compute_the_right_values) {
  if (is_on_standin()) {
    GTEST_SKIP();
  }
  constexpr std::size_t count = 10'007;
  std::vector<int> input(count);
  std::iota(input.begin(), input.end(), 5);
  const device_buffer<int> in{count};
  NVBENCH_CUDA_CALL(
      cudaMemcpy(in.data(), input.data(), count * sizeof(int), cudaMemcpyHostToDevice));
  const auto output_of = [&](auto launch) {
    std::vector<double> output(count + 1);
    const device_buffer<double> out{output.size()};
    launch(nullptr, in.data(), out.data(), count);
    NVBENCH_CUDA_CALL(cudaMemcpy(output.data(), out.data(), output.size() * sizeof(double),
                                 cudaMemcpyDeviceToHost));
    return output;
  };
  const auto copied = output_of(launch_copy);
  const auto parities = output_of(launch_mod2);
  for (std::size_t i = 0; i < count; ++i) {
    ASSERT_EQ(copied[i], input[i]) << i;
    ASSERT_EQ(parities[i], input[i] % 2) << i;
  }
  EXPECT_EQ(copied.back(), 0);
  EXPECT_EQ(parities.back(), 0);
}

TEST(timing, every_method_reads_the_length_of_a_spin) {
  const auto finished =
      run_benchmarks("-b spin -a Method=plain,stream0,timer,sync -a Microseconds=20,1000");
  EXPECT_EQ(finished.status, 0);
  ASSERT_EQ(finished.states.size(), 8U);
  for (const auto &state : finished.states) {
    const auto &axes = state.at("axis_values");
    const std::string method = axes.at(0).at("value");
    const double seconds = 1e-6 * std::stod(axes.at(1).at("value").get<std::string>());
    const double excess = method == "plain" || method == "timer" ? event_excess : host_excess;
    expect_time(state, "cold", seconds, excess);
    EXPECT_EQ(was_gated(state), method != "sync") << state.at("name");
    if (method == "plain" || method == "stream0") {
      expect_time(state, "batch", seconds, excess);
    }
  }
}

class gate : public testing::Test {
protected:
  static constexpr double soon = 0.02;
  static constexpr double never = 20;

  const nvbench::cuda_stream stream;
  gpu::device_rig &rig = gpu::device_rig::of(nvbench::device_info{0});
  nvbench::cuda_timer &events = rig.events;
};

TEST_F(gate, holds_until_opened_and_hides_the_host) {
  launch_sleep(stream, 0);
  gpu::wait_for_stream(stream);
  rig.close_gate(stream, never, never);
  events.start(stream);
  std::this_thread::sleep_for(std::chrono::milliseconds{50});
  launch_sleep(stream, 100e-6);
  events.stop(stream);
  std::this_thread::sleep_for(std::chrono::milliseconds{50});
  EXPECT_FALSE(events.ready());
  rig.open_gate();
  EXPECT_NEAR(events.get_duration(), 100e-6, host_excess);
  EXPECT_FALSE(rig.gate_stalled());
}

TEST_F(gate, is_opened_by_the_watchdog_or_by_its_own_limit) {
  for (const auto &[patience, limit] : {std::pair{soon, never}, {never, soon}}) {
    events.start(stream);
    rig.close_gate(stream, patience, limit);
    events.stop(stream);
    gpu::wait_for_stream(stream);
    rig.open_gate();
    EXPECT_TRUE(rig.gate_stalled()) << patience;
    EXPECT_LT(events.get_duration(), never / 2) << patience;
  }
}

TEST(stall, an_untagged_wait_is_timed_ungated_with_a_warning) {
  const auto finished = run_benchmarks("-b stall -a Cause=stream_sync");
  ASSERT_EQ(finished.states.size(), 1U);
  expect_time(finished.states[0], "cold", 100e-6, host_excess);
  EXPECT_FALSE(was_gated(finished.states[0]));
  EXPECT_NE(finished.states[0].at("warnings").dump().find("exec_tag::sync"), std::string::npos);
}

TEST(fault, a_rejected_launch_fails_its_state) {
  expect_lone_failure(run_benchmarks("-b fault -a Fault=none,rejected,none"), "cudaErrorInvalid");
}

TEST(fault, a_rejected_launch_is_seen_on_the_static_runtime) {
  if (is_on_standin()) {
    GTEST_SKIP();
  }
  expect_lone_failure(
      run("nvbench.gpu.benchmarks_static", "--timeout 1 -b fault -a Fault=none,rejected,none"),
      "cudaErrorInvalid");
}

TEST(fault, states_run_after_a_device_reset) {
  const auto finished = run_benchmarks("-b fault -a Fault=none,reset,reset,none");
  ASSERT_EQ(finished.states.size(), 4U);
  for (const auto &state : finished.states) {
    expect_short_spin(state);
  }
}

TEST(fault, states_run_after_an_illegal_access) {
  expect_lone_failure(run_benchmarks("-b fault -a Fault=none,illegal,none"),
                      "cudaErrorIllegalAddress");
}

TEST(fault, states_run_after_a_device_hang) {
  // A state's time includes making a context, which takes seconds on some machines.
  const std::string limit = is_on_standin() ? "1" : "5";
  expect_lone_failure(
      run_benchmarks("--hang-timeout " + limit + " -b fault -a Fault=none,hang,none"), "hung");
}

class example : public testing::TestWithParam<const char *> {};

TEST_P(example, runs) {
  const std::string name = GetParam();
  // The stand-in computes nothing, so no check of a kernel's result can pass on it.
  const auto *standin_flags = name == "tuning" ? "--run-once --skip-check" : "--run-once";
  const auto finished =
      run("nvbench.example." + name, is_on_standin() ? standin_flags : "--timeout 0.2");
  EXPECT_EQ(finished.status, 0);
  EXPECT_FALSE(finished.states.empty());
  for (const auto &state : finished.states) {
    EXPECT_NE(state.at("status"), "failed") << state.value("skip_reason", "");
  }
}

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(example);
INSTANTIATE_TEST_SUITE_P(every, example,
                         testing::ValuesIn(std::vector<const char *>{NVBENCH_EXAMPLE_NAMES}),
                         [](const auto &each) { return each.param; });

} // namespace
} // namespace gpu_check
