#pragma once

#include <nvbench/config.cuh>
#include <nvbench/types.cuh>

#include <string>
#include <type_traits>
#include <typeinfo>

namespace nvbench {

NVBENCH_API std::string demangle(const std::string &mangled_name);

template <typename T>
std::string demangle() {
  return ::nvbench::demangle(typeid(T).name());
}

/// How a type on a type axis is named: `input_string` in tables and on the command line,
/// `description` in listings.
template <typename T>
struct type_strings {
  static std::string input_string() { return ::nvbench::demangle<T>(); }
  static std::string description() { return {}; }
};

namespace detail {

/// The strings of a compile-time constant: its number, and the name of the type that holds it.
template <typename Constant>
struct constant_strings {
  static std::string input_string() {
    using value_type = typename Constant::value_type;
    if constexpr (std::is_enum_v<value_type>) {
      return std::to_string(+static_cast<std::underlying_type_t<value_type>>(Constant::value));
    } else {
      return std::to_string(+Constant::value);
    }
  }
  static std::string description() { return ::nvbench::demangle<Constant>(); }
};

} // namespace detail

template <typename T, T Value>
struct type_strings<std::integral_constant<T, Value>>
    : detail::constant_strings<std::integral_constant<T, Value>> {};

} // namespace nvbench

/// Names `Type` on type axes. Use it at global scope.
#define NVBENCH_DECLARE_TYPE_STRINGS(Type, InputString, Description)                               \
  namespace nvbench {                                                                              \
  template <>                                                                                      \
  struct type_strings<Type> {                                                                      \
    static std::string input_string() { return InputString; }                                      \
    static std::string description() { return Description; }                                       \
  };                                                                                               \
  }

NVBENCH_DECLARE_TYPE_STRINGS(nvbench::int8_t, "I8", "int8_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::int16_t, "I16", "int16_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::int32_t, "I32", "int32_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::int64_t, "I64", "int64_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::uint8_t, "U8", "uint8_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::uint16_t, "U16", "uint16_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::uint32_t, "U32", "uint32_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::uint64_t, "U64", "uint64_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::float32_t, "F32", "float")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::float64_t, "F64", "double")
