#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <iterator>
#include <memory>
#include <string>

namespace nvbench::report {

/// A file or a pipe as UTF-8, a piece at a time. PowerShell's `>` writes UTF-16, which is
/// converted. Errors are thrown as `damaged_file` or `std::system_error`.
class text_source {
public:
  class iterator;

  text_source(const std::string &path, std::uint64_t most_bytes);

  /// The parser holds a whole value in memory, so the distance between two of these is limited.
  void mark_value() { m_bytes_in_value = 0; }

  [[nodiscard]] bool is_empty() const { return m_bytes_read == 0; }
  /// Whether more was asked for after the last byte.
  [[nodiscard]] bool has_ended() const { return m_has_ended; }

private:
  bool refill();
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

/// Just enough of an input iterator for the parser. Comparing one with the end is what reads more.
class text_source::iterator {
public:
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char *;
  using reference = char;

  explicit iterator(text_source &source) : m_source{&source} {}

  char operator*() const { return *m_next; }
  void operator++() { ++m_next; }
  bool operator!=(const iterator &) { return m_next != m_end || take_piece(); }

private:
  bool take_piece() {
    const bool has_more = m_source->refill();
    m_next = m_source->m_piece.data();
    m_end = m_next + m_source->m_piece.size();
    return has_more;
  }

  text_source *m_source;
  const char *m_next = nullptr;
  const char *m_end = nullptr;
};

} // namespace nvbench::report
