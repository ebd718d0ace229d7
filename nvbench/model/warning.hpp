// Doubts about a state's numbers, and the words in which each interface gives its advice.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nvbench::model {

struct warning_code {
  std::string_view name;
};

/// JSON stores these names, so none may change. A test holds docs/reference/warnings.md to this
/// list.
namespace warning_of {
inline constexpr warning_code baseline{"baseline"};
inline constexpr warning_code batch_missing{"batch_missing"};
inline constexpr warning_code busy_host{"busy_host"};
inline constexpr warning_code clock_fell{"clock_fell"};
inline constexpr warning_code clock_mixed{"clock_mixed"};
inline constexpr warning_code clock_reading{"clock_reading"};
inline constexpr warning_code clock_rose{"clock_rose"};
inline constexpr warning_code declared_late{"declared_late"};
inline constexpr warning_code gate_stalled{"gate_stalled"};
inline constexpr warning_code host_bound{"host_bound"};
inline constexpr warning_code hot_gpu{"hot_gpu"};
inline constexpr warning_code leftover_error{"leftover_error"};
inline constexpr warning_code near_floor{"near_floor"};
inline constexpr warning_code not_cold{"not_cold"};
inline constexpr warning_code not_measured{"not_measured"};
inline constexpr warning_code nothing_ran{"nothing_ran"};
inline constexpr warning_code other_processes{"other_processes"};
inline constexpr warning_code over_peak{"over_peak"};
inline constexpr warning_code power_limit{"power_limit"};
inline constexpr warning_code slowdown{"slowdown"};
inline constexpr warning_code stopped_short{"stopped_short"};
inline constexpr warning_code streams_tied{"streams_tied"};
inline constexpr warning_code throttled{"throttled"};
inline constexpr warning_code timed_out{"timed_out"};
inline constexpr warning_code unsteady{"unsteady"};
inline constexpr warning_code untimed_work{"untimed_work"};
} // namespace warning_of

struct warning {
  /// Empty in older results, and unknown to this version in newer ones.
  std::string code;
  std::string text;

  [[nodiscard]] bool is(warning_code wanted) const { return code == wanted.name; }
};

inline std::vector<std::string> texts_of(const std::vector<warning> &warnings) {
  std::vector<std::string> texts;
  texts.reserve(warnings.size());
  for (const auto &each : warnings) {
    texts.push_back(each.text);
  }
  return texts;
}

/// What an interface calls the things that advice names.
struct vocabulary {
  std::string_view launcher;
  std::string_view measuring;
  std::string_view cold_time;
  std::string_view batch_time;
  std::string_view sync;
  std::string_view timer;
  std::string_view no_batch;
  std::string_view cpu_only;
  std::string_view set_stream;
  std::string_view graph;
  std::string_view kernel_time;
  std::string_view background_work;
};

inline constexpr vocabulary cpp_words{"launcher",
                                      "state.exec",
                                      "GPU Time",
                                      "Batch GPU",
                                      "nvbench::exec_tag::sync",
                                      "exec_tag::timer",
                                      "exec_tag::no_batch",
                                      "set_is_cpu_only(true)",
                                      "state.set_cuda_stream",
                                      "--graph",
                                      "--kernel-time",
                                      "--allow-background-work"};

inline constexpr vocabulary python_words{
    "launcher",         "state.exec", "GPU Time",      "Batch GPU",
    "sync=True",        "timer=True", "batched=False", "set_is_cpu_only(True)",
    "state.set_stream", "--graph",    "--kernel-time", "--allow-background-work"};

/// For `cuda.bench.measure`, which has no state, columns or flags.
inline constexpr vocabulary measure_words{
    "function",  "the measurement", "The time",         "The batch time",
    "sync=True", "setup=",          "batch=False",      "cpu=True",
    "stream=",   "graph=True",      "kernel_time=True", "allow_background_work=True"};

} // namespace nvbench::model
