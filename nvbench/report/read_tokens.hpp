// JSON's tokens. nlohmann's parser copies each byte twice, which was most of the time of reading.
#pragma once

#include <nvbench/report/read_source.hpp>
#include <nvbench/report/read_tree.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace nvbench::report {

/// Errors are thrown as `damaged_file`, with the line and the column.
class json_tokens {
public:
  /// The text is valid until the next call.
  struct scalar {
    json_kind kind;
    std::string_view text;
  };

  explicit json_tokens(text_source &source);

  /// Whether that sign came next.
  bool take(char sign) {
    const bool is_next = has_more() && *m_next == sign;
    m_next += is_next ? 1 : 0;
    return is_next;
  }
  void expect(char sign);
  void expect_end();
  std::string_view take_string();
  scalar take_scalar();

private:
  /// Passes over white space.
  bool has_more() { return (m_next != m_end && *m_next > ' ') || skip_space(); }
  bool skip_space();
  bool has_byte() { return m_next != m_end || refill(); }
  bool refill();
  std::string_view take_escaped_string();
  [[nodiscard]] std::uint64_t offset() const;
  [[noreturn]] void refuse(std::uint64_t at, std::string_view cause) const;

  text_source &m_source;
  const char *m_next = nullptr;
  const char *m_end = nullptr;
  std::uint64_t m_offset_of_end = 0;
  std::uint64_t m_offset_of_line = 0;
  std::uint64_t m_line = 1;
  std::string m_token;
};

} // namespace nvbench::report
