#pragma once

#include <nvbench/config.cuh>
#include <nvbench/types.cuh>

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace nvbench {

/// Integers, floats and strings by name, in the order in which they were first set.
/// Getters throw for a missing name or another type.
struct NVBENCH_API named_values {
  using value_type = std::variant<int64_t, float64_t, std::string>;
  enum class type { int64, float64, string };

  struct entry {
    std::string name;
    value_type value;
  };

  // Out of line, so that a user's file compiles none of the containers' code.
  named_values();
  named_values(const named_values &);
  named_values(named_values &&) noexcept;
  named_values &operator=(const named_values &);
  named_values &operator=(named_values &&) noexcept;
  ~named_values();

  void set_int64(std::string_view name, int64_t value);
  void set_float64(std::string_view name, float64_t value);
  void set_string(std::string_view name, std::string_view value);
  void set_value(std::string_view name, value_type value);

  [[nodiscard]] int64_t get_int64(std::string_view name) const;
  [[nodiscard]] float64_t get_float64(std::string_view name) const;
  [[nodiscard]] const std::string &get_string(std::string_view name) const;
  [[nodiscard]] const value_type &get_value(std::string_view name) const;
  [[nodiscard]] type get_type(std::string_view name) const;

  /// The value as an integer, bool, enum, float or string type. Throws if it does not fit `T`.
  template <typename T>
  [[nodiscard]] T get(std::string_view name) const {
    if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(get<std::underlying_type_t<T>>(name));
    } else if constexpr (std::is_integral_v<T>) {
      constexpr int bits = std::is_same_v<T, bool> ? 1 : __CHAR_BIT__ * int{sizeof(T)};
      return static_cast<T>(get_fitting_integer(name, bits, std::is_signed_v<T>));
    } else if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(get_fitting_float(name, std::is_same_v<T, float>));
    } else {
      static_assert(std::is_constructible_v<T, const std::string &>,
                    "get<T> takes an integer, bool, enum, floating-point or string type.");
      return T(get_string(name));
    }
  }

  [[nodiscard]] bool has_value(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> get_names() const;
  [[nodiscard]] std::size_t get_size() const;
  [[nodiscard]] const std::vector<entry> &get_entries() const { return m_entries; }

  /// Does nothing for a missing name.
  void remove_value(std::string_view name);
  /// Sets each of `other`'s values.
  void append(const named_values &other);
  void clear();

private:
  [[nodiscard]] int64_t get_fitting_integer(std::string_view name, int bits, bool is_signed) const;
  [[nodiscard]] float64_t get_fitting_float(std::string_view name, bool is_single) const;

  std::vector<entry> m_entries;
};

} // namespace nvbench
