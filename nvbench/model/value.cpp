#include <nvbench/model/value.hpp>

#include <fmt/format.h>

#include <array>

namespace nvbench::model {

std::string_view type_name(const value &of) {
  constexpr std::array<std::string_view, 3> names{"int64", "float64", "string"};
  return names[of.index()];
}

std::string to_text(const value &of) {
  return std::visit([](const auto &held) { return fmt::to_string(held); }, of);
}

std::optional<double> to_number(const value &of) {
  if (const auto *integer = std::get_if<int64_t>(&of)) {
    return static_cast<double>(*integer);
  }
  if (const auto *real = std::get_if<double>(&of)) {
    return *real;
  }
  return std::nullopt;
}

const value *find_value(const named_values &values, std::string_view name) {
  for (const auto &entry : values.get_entries()) {
    if (entry.name == name) {
      return &entry.value;
    }
  }
  return nullptr;
}

} // namespace nvbench::model
