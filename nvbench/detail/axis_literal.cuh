#pragma once

#include <nvbench/types.cuh>

#include <string>
#include <string_view>
#include <type_traits>

namespace nvbench::detail {

/// An integer, a float or a string in a braced list. It only views a string.
struct axis_literal {
  enum class kind : unsigned char { integer, real, text };

  template <typename Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  axis_literal(Integer value) : holds{kind::integer}, integer{static_cast<int64_t>(value)} {}
  axis_literal(float64_t value) : holds{kind::real}, real{value} {}
  axis_literal(const char *value) : text{value} {}
  axis_literal(std::string_view value) : text{value} {}
  axis_literal(const std::string &value) : text{value} {}

  kind holds = kind::text;
  int64_t integer = 0;
  float64_t real = 0;
  std::string_view text;
};

} // namespace nvbench::detail
