#pragma once

#include <string>
#include <string_view>

namespace nvbench::report {

namespace color {
inline constexpr std::string_view bold = "1";
inline constexpr std::string_view red = "1;31";
inline constexpr std::string_view green = "1;32";
inline constexpr std::string_view yellow = "1;33";
inline constexpr std::string_view blue = "1;34";
} // namespace color

inline std::string colored(std::string_view text, std::string_view style, bool has_color) {
  return has_color ? std::string{"\x1b["}.append(style).append("m").append(text).append("\x1b[0m")
                   : std::string{text};
}

} // namespace nvbench::report
