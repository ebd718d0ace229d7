// The kinds of measurement. Summaries, reports, the reader, comparisons and help all read this
// table.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nvbench::model {

enum class measurement_kind : std::uint8_t { cold, batch, cpu_only, graph, kernel };

struct kind_row {
  measurement_kind kind;
  /// As JSON and tags hold it.
  std::string_view name;
  /// As the log and the HTML page head it.
  std::string_view log_name;
  std::string_view title;
  std::string_view timer;
  bool is_on_device;
  /// Each sample is a batch of launches on a hot cache.
  bool is_batched;
  /// A state has one such series. It gives the state's time and rates, and goes to side files.
  bool is_main;
  /// The column of its mean, and the end of a sentence that says what is timed.
  std::string_view heading;
  std::string_view subject;
  /// What its sample size counts, and what warnings call its samples.
  std::string_view counted;
  std::string_view samples_noun;

  /// The clock that its samples ran at, as text, JSON and tags name it.
  [[nodiscard]] std::string_view clock_name() const {
    return is_on_device ? "SM clock" : "CPU clock";
  }
  [[nodiscard]] const char *clock_key() const { return is_on_device ? "sm_clock" : "cpu_clock"; }
  [[nodiscard]] const char *clock_runs_key() const {
    return is_on_device ? "sm_clock_runs" : "cpu_clock_runs";
  }
  [[nodiscard]] std::string clock_tag() const { return tag(clock_key()) + "_rate/mean"; }
  /// As `nv/cold/sample_size`.
  [[nodiscard]] std::string tag(std::string_view rest) const {
    return std::string{"nv/"}.append(name).append("/").append(rest);
  }
  /// As `nv/cold/time/gpu/mean`. A kind on the device may also be timed on the host.
  [[nodiscard]] std::string time_tag(std::string_view statistic, bool is_hosts = false) const {
    return tag(is_on_device && !is_hosts ? "time/gpu/" : "time/cpu/").append(statistic);
  }
};

inline constexpr std::array kind_table{
    kind_row{measurement_kind::cold, "cold", "Cold", "Isolated launches", "cuda_events", true,
             false, true, "GPU Time", "time of one isolated launch, by CUDA events",
             "isolated launches", "samples"},
    kind_row{measurement_kind::batch, "batch", "Batch", "Batches", "cuda_events", true, true, false,
             "Batch GPU", "time per launch in a batch, by CUDA events", "back-to-back launches",
             "batches"},
    kind_row{measurement_kind::cpu_only, "cpu_only", "CpuOnly", "CPU calls", "steady_clock", false,
             false, true, "CPU Time", "time of one call, on the host's clock",
             "timed calls, or groups of short ones", "samples"},
    kind_row{measurement_kind::graph, "graph", "Graph", "Graph batches", "cuda_events", true, true,
             false, "Graph GPU", "time per launch in a graph, by CUDA events",
             "timed launches replayed from a graph", "graph replays"},
    kind_row{measurement_kind::kernel, "kernel", "Kernel", "Traced launches", "cupti_activity",
             true, false, false, "Kernel Span",
             "time from the start of a launch's device work to its end", "traced launches",
             "traced samples"},
};

constexpr const kind_row &row_of(measurement_kind kind) {
  return kind_table.at(static_cast<std::size_t>(kind));
}
constexpr std::string_view name_of(measurement_kind kind) { return row_of(kind).name; }
constexpr bool is_batched(measurement_kind kind) { return row_of(kind).is_batched; }

/// The times that a comparison can be asked for by name.
inline std::vector<std::string> time_quantities() {
  std::vector<std::string> names;
  for (const auto &row : kind_table) {
    if (row.is_on_device) {
      names.emplace_back(row.name);
    }
  }
  names.emplace_back("cpu");
  return names;
}

static_assert(
    [] {
      for (const auto &row : kind_table) {
        if (&row_of(row.kind) != &row) {
          return false;
        }
      }
      return true;
    }(),
    "The rows must be in the order of the enumerators.");

} // namespace nvbench::model
