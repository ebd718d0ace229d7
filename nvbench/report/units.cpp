#include <nvbench/report/units.hpp>

#include <fmt/format.h>

#include <cmath>

namespace nvbench::report {
namespace {

const unit_scale *scale_of(std::string_view hint) {
  for (const auto &each : unit_scales) {
    if (each.hint == hint) {
      return &each;
    }
  }
  return nullptr;
}

std::string scaled(double number, const unit_scale &units) {
  number /= units.smallest;
  std::size_t unit = 0;
  // What would round up to 1000.000 moves to the next unit too.
  while (std::isfinite(number) && std::abs(number) >= units.step - 0.0005 &&
         unit + 1 < units.units.size() && !units.units[unit + 1].empty()) {
    number /= units.step;
    ++unit;
  }
  return fmt::format("{:.3f}{}", number, units.units[unit]);
}

} // namespace

std::string readable(const model::value &figure, std::string_view hint) {
  const auto number = model::to_number(figure);
  if (!number) {
    return model::to_text(figure);
  }
  if (const auto *units = scale_of(hint)) {
    return scaled(*number, *units);
  }
  if (hint == "percentage") {
    return fmt::format("{:.2f}%", 100 * *number);
  }
  if (hint == "ratio") {
    return fmt::format("{:.3f}x", *number);
  }
  if (hint == "sample_size") {
    return model::to_text(figure) + "x";
  }
  return std::holds_alternative<double>(figure) ? fmt::format("{:.5g}", *number)
                                                : model::to_text(figure);
}

std::string_view unit_suffix(std::string_view hint) {
  const auto *units = scale_of(hint);
  return units != nullptr ? units->csv_suffix : "";
}

} // namespace nvbench::report
