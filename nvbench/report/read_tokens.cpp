#include <nvbench/report/read_tokens.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <charconv>
#include <cstring>

namespace nvbench::report {
namespace {

using eight_bytes = std::uint64_t;
constexpr eight_bytes in_each_byte = 0x0101010101010101;

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "The first byte is the lowest.");

/// The first byte for which `marks` sets a bit. It may stop early in the last seven.
template <typename Marks>
const char *find_marked(const char *next, const char *end, Marks marks) {
  for (eight_bytes bytes = 0; end - next >= 8; next += 8) {
    std::memcpy(&bytes, next, sizeof bytes);
    if (const eight_bytes marked = marks(bytes); marked != 0) {
      return next + __builtin_ctzll(marked) / 8;
    }
  }
  return next;
}

/// Marks the first quote, backslash, control character or byte beyond ASCII, and none before it.
eight_bytes marks_of_special(eight_bytes bytes) {
  const auto equal_to = [&](eight_bytes sign) {
    return (bytes ^ (sign * in_each_byte)) - in_each_byte;
  };
  return (equal_to('"') | equal_to('\\') | (bytes - ' ' * in_each_byte) | bytes) &
         (0x80 * in_each_byte);
}

bool is_decimal_digit(char each) { return each >= '0' && each <= '9'; }

bool is_in_bare_token(char each) {
  return is_decimal_digit(each) || (each >= 'a' && each <= 'z') || each == 'E' || each == '.' ||
         each == '-' || each == '+';
}

/// Rules out what only `from_chars` takes for a number: `nan`, `.5`, `007` and `1.`.
bool has_json_digits(std::string_view text) {
  const auto has_digit_at = [&](std::size_t i) {
    return i < text.size() && is_decimal_digit(text[i]);
  };
  const std::size_t first = !text.empty() && text.front() == '-' ? 1 : 0;
  const auto point = text.find('.');
  return has_digit_at(first) && (text[first] != '0' || !has_digit_at(first + 1)) &&
         (point == std::string_view::npos || has_digit_at(point + 1));
}

} // namespace

json_tokens::json_tokens(text_source &source) : m_source{source} {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (!refill()) {
    throw damaged_file{"it is empty"};
  }
  if (std::string_view{m_next, m_offset_of_end}.substr(0, 3) == byte_order_mark) {
    m_next += byte_order_mark.size();
    m_offset_of_line = offset();
  }
}

bool json_tokens::refill() {
  const auto piece = m_source.next_piece();
  m_next = piece.data();
  m_end = m_next + piece.size();
  m_offset_of_end += piece.size();
  return !piece.empty();
}

bool json_tokens::skip_space() {
  for (; has_byte(); ++m_next) {
    if (*m_next == '\n') {
      ++m_line;
      m_offset_of_line = offset() + 1;
      const auto marks_of_text = [](eight_bytes bytes) { return bytes ^ (' ' * in_each_byte); };
      m_next = find_marked(m_next + 1, m_end, marks_of_text) - 1;
    } else if (*m_next != ' ' && *m_next != '\r' && *m_next != '\t') {
      return true;
    }
  }
  return false;
}

void json_tokens::expect(char sign) {
  if (!take(sign)) {
    const bool ends_list = sign == ']' || sign == '}';
    refuse(offset(), fmt::format("expected {}'{}'", ends_list ? "',' or " : "", sign));
  }
}

void json_tokens::expect_end() {
  if (has_more()) {
    if (*m_next == '\0') {
      throw damaged_file{"a zero byte follows its JSON"};
    }
    refuse(offset(), "expected the end of the file");
  }
}

std::string_view json_tokens::take_string() {
  if (!take('"')) {
    refuse(offset(), "expected a key in double quotes");
  }
  const char *start = m_next;
  const char *stop = find_marked(start, m_end, marks_of_special);
  if (stop == m_end || *stop != '"') {
    return take_escaped_string();
  }
  m_next = stop + 1;
  return {start, static_cast<std::size_t>(stop - start)};
}

/// Escapes and UTF-8 are left to nlohmann's parser, as is a string that two pieces share.
std::string_view json_tokens::take_escaped_string() {
  const auto start = offset() - 1;
  m_token = '"';
  for (bool is_escaped = false, is_closed = false; !is_closed; ++m_next) {
    if (!has_byte() || *m_next == '\n') {
      refuse(start, "a string is not closed");
    }
    m_token += *m_next;
    is_closed = *m_next == '"' && !is_escaped;
    is_escaped = *m_next == '\\' && !is_escaped;
  }
  auto decoded = nlohmann::json::parse(m_token, nullptr, false);
  if (!decoded.is_string()) {
    refuse(start, "a string has a bad escape, a control character or bytes that are not UTF-8");
  }
  m_token = std::move(decoded.get_ref<std::string &>());
  return m_token;
}

json_tokens::scalar json_tokens::take_scalar() {
  if (has_more() && *m_next == '"') {
    return {json_kind::string, take_string()};
  }
  const auto start = offset();
  for (m_token.clear(); has_byte() && is_in_bare_token(*m_next); ++m_next) {
    m_token += *m_next;
  }
  const std::string_view text = m_token;
  if (text == "true" || text == "false") {
    return {json_kind::boolean, text};
  }
  if (text == "null") {
    return {json_kind::null, {}};
  }
  double number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (stop != text.data() + text.size() || !has_json_digits(text)) {
    refuse(start, "expected a value");
  }
  if (error != std::errc{}) {
    throw damaged_file{"it holds a number that is too large or too small"};
  }
  return {json_kind::number, text};
}

std::uint64_t json_tokens::offset() const {
  return m_offset_of_end - static_cast<std::uint64_t>(m_end - m_next);
}

void json_tokens::refuse(std::uint64_t at, std::string_view cause) const {
  const auto place = [&](std::uint64_t of) {
    return fmt::format("at line {}, column {}", m_line, of - m_offset_of_line + 1);
  };
  throw damaged_file{
      m_source.has_ended()
          ? fmt::format("it ends {} before its JSON does, so it may have been cut short",
                        place(offset()))
          : fmt::format("it is not JSON {} ({})", place(at), cause)};
}

} // namespace nvbench::report
