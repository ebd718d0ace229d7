#pragma once

#include <nvbench/model/axis.hpp>
#include <nvbench/model/setting_table.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace nvbench::model {

/// A benchmark as plain data: all that planning and reports need to know of it.
struct benchmark_record {
  std::string name;
  /// Its place among the program's benchmarks, which `--benchmark` also takes.
  std::size_t index = 0;
  bool is_cpu_only = false;
  /// Type axes first, each kind in the order declared.
  std::vector<axis> axes;
  /// Unset means every device. A CPU-only benchmark ignores it.
  std::optional<std::vector<int>> devices;
  settings chosen;
  foreign_settings foreign{};
  /// The configurations that run, rising. Unset means all.
  std::optional<std::vector<std::uint64_t>> planned{};
  bool has_predicate = false;
  std::vector<std::string> tags{};
  /// The distinct configurations that all shards hold together; 0 outside a shard.
  std::uint64_t unsharded_count = 0;
};

/// The first axis of the zip that axis `index` is in, or else `index`.
std::size_t zip_leader(const benchmark_record &benchmark, std::size_t index);

/// Combinations of axis values, with a zip as one axis. It saturates rather than overflows.
std::uint64_t configuration_count(const benchmark_record &benchmark);

/// Throws `usage_error` past `max_candidates` combinations.
void check_candidate_count(const benchmark_record &benchmark);

/// How many configurations run, and the one at `index` among them.
std::uint64_t planned_count(const benchmark_record &benchmark);
std::uint64_t planned_at(const benchmark_record &benchmark, std::uint64_t index);

/// The ids of the devices to run on; none for a CPU-only benchmark. For "every device" this starts
/// the driver.
std::vector<int> device_ids(const benchmark_record &benchmark);

/// The device of each pass over the configurations. With no device there is still one pass.
std::vector<std::optional<int>> device_slots(const benchmark_record &benchmark);

/// Planned configurations times passes.
std::uint64_t state_count(const benchmark_record &benchmark);

/// Each axis's position in configuration number `configuration`. The first value axis varies
/// fastest, then the other value axes, then the type axes from last to first. A zip varies as its
/// first axis.
std::vector<std::size_t> axis_positions(const benchmark_record &benchmark,
                                        std::uint64_t configuration);

/// Each axis's value in that configuration.
std::vector<value> axis_values(const benchmark_record &benchmark, std::uint64_t configuration);

/// The inverse of `axis_positions`.
std::uint64_t configuration_at(const benchmark_record &benchmark,
                               const std::vector<std::size_t> &positions);

/// The index among all compiled combinations of types, active or not.
std::size_t type_config_index(const benchmark_record &benchmark,
                              const std::vector<std::size_t> &positions);

/// As `Device=0 T=I32 N=2^20`.
std::string state_name(const benchmark_record &benchmark, std::optional<int> device,
                       const std::vector<std::size_t> &positions);

/// The same for a configuration in any build, however its axes are ordered or labelled, and for
/// each of its repetitions.
std::string configuration_key(const benchmark_record &benchmark, std::uint64_t configuration);

/// Visits the name of each planned state, in sweep order.
void for_each_state_name(const benchmark_record &benchmark,
                         const std::function<void(const std::string &)> &visit);

/// As `copy [Device=0 T=I32 N=2^20]`.
std::string short_description(const std::string &name_of_benchmark,
                              const std::string &name_of_state);
inline std::string short_description(const benchmark_record &benchmark,
                                     const std::string &name_of_state) {
  return short_description(benchmark.name, name_of_state);
}

} // namespace nvbench::model
