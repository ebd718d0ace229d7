#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace nvbench::report {

/// RFC 4648, with padding. Neither the standard library nor our dependencies have it.
inline std::string to_base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t in = 0, out = 0; in < bytes.size(); in += 3, out += 4) {
    const auto group = bytes.substr(in, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < group.size(); ++i) {
      bits |= std::uint32_t{static_cast<unsigned char>(group[i])} << (16 - 8 * i);
    }
    for (std::size_t i = 0; i <= group.size(); ++i) {
      text[out + i] = digits[(bits >> (18 - 6 * i)) & 63U];
    }
  }
  return text;
}

} // namespace nvbench::report
