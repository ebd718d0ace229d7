// The checks behind `named_values::get<T>`.
#include <nvbench/named_values.cuh>

#include <nvbench/model/value.hpp>

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <stdexcept>

namespace nvbench {
namespace {

[[noreturn]] void refuse_conversion(std::string_view name, const model::value &held,
                                    std::string_view wanted) {
  throw std::runtime_error{fmt::format("'{}' is the {} {}, which does not fit {}.", name,
                                       model::type_name(held), model::to_text(held), wanted)};
}

} // namespace

int64_t named_values::get_fitting_integer(std::string_view name, int bits, bool is_signed) const {
  const auto &held = get_value(name);
  const auto *integer = std::get_if<int64_t>(&held);
  constexpr int most_digits = std::numeric_limits<int64_t>::digits;
  const int digits = is_signed ? bits - 1 : bits;
  const auto highest =
      digits >= most_digits ? std::numeric_limits<int64_t>::max() : (int64_t{1} << digits) - 1;
  const auto lowest = is_signed ? -highest - 1 : 0;
  if (integer == nullptr || *integer < lowest || *integer > highest) {
    refuse_conversion(name, held, fmt::format("an integer from {} to {}", lowest, highest));
  }
  return *integer;
}

float64_t named_values::get_fitting_float(std::string_view name, bool is_single) const {
  const auto &held = get_value(name);
  const std::string_view wanted = is_single ? "a float" : "a double";
  const auto number = model::to_number(held);
  if (!number || (is_single && std::isfinite(*number) &&
                  std::abs(*number) > std::numeric_limits<float>::max())) {
    refuse_conversion(name, held, wanted);
  }
  const double rounded = is_single ? static_cast<float>(*number) : *number;
  const auto *integer = std::get_if<int64_t>(&held);
  // A long double holds every int64 exactly.
  if (integer != nullptr ? static_cast<long double>(*integer) != rounded
                         : rounded == 0 && *number != 0) {
    refuse_conversion(name, held, wanted);
  }
  return rounded;
}

} // namespace nvbench
