// Reduces a benchmark's type axes to plain tables, so that no other code needs the types.
#pragma once

#include <nvbench/detail/launcher.cuh>
#include <nvbench/type_list.cuh>
#include <nvbench/type_strings.cuh>

#include <cstddef>
#include <string>

namespace nvbench {

struct state;

namespace detail {

struct type_names {
  std::string (*input_string)();
  std::string (*description)();
};

struct type_axis_table {
  const type_names *types;
  std::size_t size;
};

using state_function = void (*)(const void *callable, state &);

/// Points at static storage only.
struct type_sweep {
  const type_axis_table *axes;
  std::size_t axis_count;
  /// One per combination of types; the last axis varies fastest.
  const state_function *functions;
  const void *callable;
  last_error_function last_error;
};

// Users' specialisations may return C strings.
template <typename T>
std::string input_string_of() {
  return std::string{type_strings<T>::input_string()};
}
template <typename T>
std::string description_of() {
  return std::string{type_strings<T>::description()};
}

// Here and below, the spare last element lets a table be empty.
template <typename... Ts>
type_axis_table axis_table(type_list<Ts...>) {
  static constexpr type_names types[] = {{&input_string_of<Ts>, &description_of<Ts>}..., {}};
  return {types, sizeof...(Ts)};
}

template <typename Callable, typename Types>
void call_with_types(const void *callable, state &current) {
  (*static_cast<const Callable *>(callable))(current, Types{});
}

/// `callable(state&, type_list<Ts...>)` must hold no data: one copy serves every registration.
template <typename Callable, typename... Axes, typename... Combinations>
type_sweep make_type_sweep(const Callable &callable, type_list<Axes...>,
                           type_list<Combinations...>) {
  static const Callable stored = callable;
  static const type_axis_table axes[] = {::nvbench::detail::axis_table(Axes{})..., {}};
  static constexpr state_function functions[] = {&call_with_types<Callable, Combinations>...,
                                                 nullptr};
  return {axes, sizeof...(Axes), functions, &stored, NVBENCH_DETAIL_LAST_ERROR_FUNCTION};
}

template <typename TypeAxes, typename Callable>
type_sweep make_type_sweep(const Callable &callable) {
  return ::nvbench::detail::make_type_sweep(callable, TypeAxes{},
                                            tl::cartesian_product<TypeAxes>{});
}

} // namespace detail
} // namespace nvbench
