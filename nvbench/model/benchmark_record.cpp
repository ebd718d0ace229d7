#include <nvbench/model/benchmark_record.hpp>

#include <nvbench/device_manager.cuh>
#include <nvbench/support/errors.hpp>

#include <fmt/format.h>

#include <limits>
#include <map>
#include <numeric>

namespace nvbench::model {
namespace {

std::uint64_t saturating_product(std::uint64_t a, std::uint64_t b) {
  std::uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? std::numeric_limits<std::uint64_t>::max()
                                                : product;
}

} // namespace

std::size_t zip_leader(const benchmark_record &benchmark, std::size_t index) {
  const auto zip = benchmark.axes[index].zip;
  std::size_t leader = zip == 0 ? index : 0;
  while (benchmark.axes[leader].zip != zip) {
    ++leader;
  }
  return leader;
}

std::uint64_t configuration_count(const benchmark_record &benchmark) {
  std::uint64_t count = 1;
  for (std::size_t i = 0; i < benchmark.axes.size(); ++i) {
    if (zip_leader(benchmark, i) == i) {
      count = saturating_product(count, benchmark.axes[i].size());
    }
  }
  return count;
}

void check_candidate_count(const benchmark_record &benchmark) {
  if (configuration_count(benchmark) > max_candidates) {
    throw support::usage_error{
        fmt::format("The benchmark '{}' has more than the limit of {} combinations "
                    "to choose its states from; give it fewer with -a.",
                    benchmark.name, max_candidates)};
  }
}

std::uint64_t planned_count(const benchmark_record &benchmark) {
  return benchmark.planned ? benchmark.planned->size() : configuration_count(benchmark);
}

std::uint64_t planned_at(const benchmark_record &benchmark, std::uint64_t index) {
  return benchmark.planned ? (*benchmark.planned)[index] : index;
}

std::vector<int> device_ids(const benchmark_record &benchmark) {
  if (benchmark.is_cpu_only) {
    return {};
  }
  if (benchmark.devices) {
    return *benchmark.devices;
  }
  std::vector<int> ids(device_manager::get().get_devices().size());
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

std::vector<std::optional<int>> device_slots(const benchmark_record &benchmark) {
  const auto ids = device_ids(benchmark);
  std::vector<std::optional<int>> slots(ids.begin(), ids.end());
  if (slots.empty()) {
    slots.emplace_back();
  }
  return slots;
}

std::uint64_t state_count(const benchmark_record &benchmark) {
  return saturating_product(planned_count(benchmark), device_slots(benchmark).size());
}

std::vector<std::size_t> axis_positions(const benchmark_record &benchmark,
                                        std::uint64_t configuration) {
  const auto &axes = benchmark.axes;
  std::vector<std::size_t> positions(axes.size());
  const auto take_digit = [&](std::size_t i) {
    if (zip_leader(benchmark, i) == i) {
      positions[i] = configuration % axes[i].size();
      configuration /= axes[i].size();
    }
  };
  std::size_t type_axes = 0;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (axes[i].kind == axis_kind::type) {
      ++type_axes;
    } else {
      take_digit(i);
    }
  }
  while (type_axes > 0) {
    take_digit(--type_axes);
  }
  for (std::size_t i = 0; i < axes.size(); ++i) {
    positions[i] = positions[zip_leader(benchmark, i)];
  }
  return positions;
}

std::vector<value> axis_values(const benchmark_record &benchmark, std::uint64_t configuration) {
  const auto positions = axis_positions(benchmark, configuration);
  std::vector<value> values;
  values.reserve(positions.size());
  for (std::size_t i = 0; i < positions.size(); ++i) {
    values.push_back(benchmark.axes[i].value_at(positions[i]));
  }
  return values;
}

std::uint64_t configuration_at(const benchmark_record &benchmark,
                               const std::vector<std::size_t> &positions) {
  const auto &axes = benchmark.axes;
  std::uint64_t configuration = 0;
  const auto add_digit = [&](std::size_t i) {
    if (zip_leader(benchmark, i) == i) {
      configuration = configuration * axes[i].size() + positions[i];
    }
  };
  std::size_t type_axes = 0;
  while (type_axes < axes.size() && axes[type_axes].kind == axis_kind::type) {
    add_digit(type_axes++);
  }
  for (auto i = axes.size(); i > type_axes; --i) {
    add_digit(i - 1);
  }
  return configuration;
}

std::size_t type_config_index(const benchmark_record &benchmark,
                              const std::vector<std::size_t> &positions) {
  std::size_t index = 0;
  for (std::size_t i = 0; i < benchmark.axes.size(); ++i) {
    if (const auto &each = benchmark.axes[i]; each.kind == axis_kind::type) {
      index = index * each.types.size() + each.active_types[positions[i]];
    }
  }
  return index;
}

std::string state_name(const benchmark_record &benchmark, std::optional<int> device,
                       const std::vector<std::size_t> &positions) {
  std::string name = device ? fmt::format("Device={}", *device) : "";
  for (std::size_t i = 0; i < benchmark.axes.size(); ++i) {
    const auto &each = benchmark.axes[i];
    name.append(name.empty() ? "" : " ")
        .append(each.name)
        .append("=")
        .append(each.label_at(positions[i]));
  }
  return name;
}

std::string configuration_key(const benchmark_record &benchmark, std::uint64_t configuration) {
  const auto values = axis_values(benchmark, configuration);
  std::map<std::string_view, std::string> by_axis;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!benchmark.axes[i].is_repetition) {
      by_axis[benchmark.axes[i].name] = to_text(values[i]);
    }
  }
  auto key = benchmark.name;
  for (const auto &[name, text] : by_axis) {
    key.append("\t").append(name).append("=").append(text);
  }
  return key;
}

void for_each_state_name(const benchmark_record &benchmark,
                         const std::function<void(const std::string &)> &visit) {
  const auto count = planned_count(benchmark);
  for (const auto device : device_slots(benchmark)) {
    for (std::uint64_t i = 0; i < count; ++i) {
      visit(state_name(benchmark, device, axis_positions(benchmark, planned_at(benchmark, i))));
    }
  }
}

std::string short_description(const std::string &name_of_benchmark,
                              const std::string &name_of_state) {
  return name_of_state.empty() ? name_of_benchmark
                               : fmt::format("{} [{}]", name_of_benchmark, name_of_state);
}

} // namespace nvbench::model
