#include <nvbench/report/units.hpp>

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace nvbench::report {
namespace {

struct scale {
  std::string_view hint;
  std::string_view csv_suffix;
  /// The first unit's size, and each next one's ratio to the last.
  double smallest;
  double step;
  std::array<std::string_view, 5> units;
};

constexpr std::array<scale, 5> scales{{
    {"duration", " (sec)", 1e-9, 1000, {" ns", " us", " ms", " s"}},
    {"item_rate", " (elem/sec)", 1, 1000, {"", "K", "M", "G", "T"}},
    {"bytes", " (bytes)", 1, 1024, {" B", " KiB", " MiB", " GiB", " TiB"}},
    {"byte_rate", " (bytes/sec)", 1, 1000, {" B/s", " KB/s", " MB/s", " GB/s", " TB/s"}},
    {"frequency", "", 1, 1000, {" Hz", " KHz", " MHz", " GHz"}},
}};

const scale *scale_of(std::string_view hint) {
  for (const auto &each : scales) {
    if (each.hint == hint) {
      return &each;
    }
  }
  return nullptr;
}

std::string scaled(double number, const scale &units) {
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
