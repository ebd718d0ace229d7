#pragma once

#include <nvbench/type_list.cuh>
#include <nvbench/type_strings.cuh>

#include <type_traits>

namespace nvbench {

/// Lifts a value into a type, so that a type axis can sweep it at compile time.
template <auto Value, typename T = decltype(Value)>
struct enum_type : std::integral_constant<T, Value> {};

template <auto... Values>
using enum_type_list = type_list<enum_type<Values>...>;

template <auto Value, typename T>
struct type_strings<enum_type<Value, T>> : detail::constant_strings<enum_type<Value, T>> {};

} // namespace nvbench

/// Names the values of `Enum` on type axes. Each function takes a value and returns its text.
/// Use it at global scope.
#define NVBENCH_DECLARE_ENUM_TYPE_STRINGS(Enum, InputStringFunction, DescriptionFunction)          \
  namespace nvbench {                                                                              \
  template <Enum NVBenchValue>                                                                     \
  struct type_strings<enum_type<NVBenchValue, Enum>> {                                             \
    static std::string input_string() { return (InputStringFunction)(NVBenchValue); }              \
    static std::string description() { return (DescriptionFunction)(NVBenchValue); }               \
  };                                                                                               \
  }
