#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace nvbench::report {

/// A file or a pipe as UTF-8, a piece at a time. PowerShell's `>` writes UTF-16, which is
/// converted. Errors are thrown as `damaged_file` or `std::system_error`.
class text_source {
public:
  text_source(const std::string &path, std::uint64_t most_bytes);

  /// Empty at the end, and valid until the next call.
  std::string_view next_piece();

  /// The parser holds a whole value in memory, so the distance between two of these is limited.
  void mark_value() { m_bytes_in_value = 0; }

  /// Whether more was asked for after the last byte.
  [[nodiscard]] bool has_ended() const { return m_has_ended; }

private:
  void convert_piece();
  void check_size(std::uint64_t bytes) const;

  std::unique_ptr<std::FILE, int (*)(std::FILE *)> m_file;
  /// An `iconv_t`; null for UTF-8.
  std::unique_ptr<void, int (*)(void *)> m_converter;
  std::uint64_t m_most_bytes;
  std::uint64_t m_bytes_read = 0;
  std::uint64_t m_bytes_in_value = 0;
  bool m_has_ended = false;
  std::string m_unconverted;
  std::string m_piece;
};

} // namespace nvbench::report
