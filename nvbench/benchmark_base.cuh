#pragma once

#include <nvbench/detail/axis_literal.cuh>
#include <nvbench/detail/settings.cuh>
#include <nvbench/detail/type_sweep.cuh>
#include <nvbench/device_info.cuh>
#include <nvbench/state.cuh>
#include <nvbench/types.cuh>

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace nvbench {

namespace detail {
struct benchmark_data;
}

enum class int64_axis_flags { none, power_of_two };

/// A benchmark function with its axes, devices and settings. Setters chain.
///
/// A mistake in a declaration is reported when the benchmark is selected, not before `main`.
struct NVBENCH_API benchmark_base : detail::with_settings<benchmark_base> {
  explicit benchmark_base(const detail::type_sweep &sweep);
  /// Copies the declaration, without results.
  benchmark_base(const benchmark_base &other);
  benchmark_base &operator=(const benchmark_base &) = delete;
  virtual ~benchmark_base();

  [[nodiscard]] const std::string &get_name() const;
  benchmark_base &set_name(std::string_view name);

  benchmark_base &set_type_axes_names(const std::vector<std::string> &names);
  benchmark_base &add_int64_axis(std::string_view name, const std::vector<int64_t> &values,
                                 int64_axis_flags flags = int64_axis_flags::none);
  benchmark_base &add_int64_power_of_two_axis(std::string_view name,
                                              const std::vector<int64_t> &exponents);
  benchmark_base &add_float64_axis(std::string_view name, const std::vector<float64_t> &values);
  benchmark_base &add_string_axis(std::string_view name, const std::vector<std::string> &values);

  // Braced lists build no container in the user's file, which compiles faster. For two string
  // literals they also rule out the iterator-pair constructor.
  benchmark_base &set_type_axes_names(std::initializer_list<std::string_view> names);
  benchmark_base &add_string_axis(std::string_view name,
                                  std::initializer_list<std::string_view> values);

  /// Makes axes of one length, declared before this, step together instead of multiplying.
  benchmark_base &zip_axes(std::initializer_list<std::string_view> names);
  /// Adds zipped axes row by row: `add_cases({"M", "Order"}, {{64, "row"}, {256, "col"}})`.
  benchmark_base &
  add_cases(std::initializer_list<std::string_view> names,
            std::initializer_list<std::initializer_list<detail::axis_literal>> cases);
  /// These values of `axis`, as `--list` prints them, run only when `--axis` names them.
  benchmark_base &run_only_on_request(std::string_view axis,
                                      std::initializer_list<detail::axis_literal> values);
  /// Plans only the states for which `predicate(const named_values &axis_values)` is true. It must
  /// give the same answer each time, and is called before the benchmark ever is.
  template <typename Predicate>
  benchmark_base &keep_if(Predicate predicate) {
    return add_predicate(
        new Predicate(static_cast<Predicate &&>(predicate)),
        [](void *stored, const named_values &values) -> bool {
          return (*static_cast<Predicate *>(stored))(values);
        },
        [](void *stored) { delete static_cast<Predicate *>(stored); });
  }

  /// `--tag` and `--exclude-tag` select by these.
  benchmark_base &add_tags(std::initializer_list<std::string_view> tags);
  [[nodiscard]] const std::vector<std::string> &get_tags() const;

  /// A GPU benchmark runs on every device until one of these is called.
  benchmark_base &set_devices(const std::vector<int> &ids);
  benchmark_base &set_devices(const std::vector<device_info> &devices);
  benchmark_base &set_devices(std::initializer_list<int> ids);
  benchmark_base &add_device(int id);
  benchmark_base &add_device(const device_info &device);
  benchmark_base &clear_devices();
  [[nodiscard]] std::vector<device_info> get_devices() const;

  [[nodiscard]] bool get_is_cpu_only() const;
  benchmark_base &set_is_cpu_only(bool is_cpu_only);

  /// The number of states that would run, over all devices.
  [[nodiscard]] std::size_t get_config_count() const;

  /// The finished states of one of `option_parser::get_benchmarks()`. They are read back from the
  /// run's journal on the first call; changes to their summaries reach the reports.
  [[nodiscard]] const std::vector<state> &get_states() const;
  [[nodiscard]] std::vector<state> &get_states();

private:
  friend struct detail::access;

  benchmark_base &add_predicate(void *predicate, bool (*call)(void *, const named_values &),
                                void (*destroy)(void *));

  detail::benchmark_data *m_data;
};

} // namespace nvbench
