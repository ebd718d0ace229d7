#include <nvbench/cli/refusal.hpp>

namespace nvbench::cli {
namespace {

/// Moves `offset` back to the start of a UTF-8 character, which has at most four bytes.
std::size_t character_start(std::string_view text, std::size_t offset) {
  for (int i = 0; i < 3 && (static_cast<unsigned char>(text[offset]) & 0xC0U) == 0x80U; ++i) {
    --offset;
  }
  return offset;
}

} // namespace

std::string shown(std::string_view text) {
  constexpr std::size_t longest = 80;
  constexpr std::size_t head = 50;
  constexpr std::size_t tail = 20;
  if (text.size() <= longest) {
    return fmt::format("'{}'", text);
  }
  return fmt::format("'{}...{}'", text.substr(0, character_start(text, head)),
                     text.substr(character_start(text, text.size() - tail)));
}

std::string as_sentence(std::string_view text) {
  std::string sentence;
  for (const char each : text) {
    if (const auto code = static_cast<unsigned char>(each); code < ' ' || code == 0x7F) {
      sentence += fmt::format("\\x{:02x}", code);
    } else {
      sentence += each;
    }
  }
  if (sentence.empty() || (sentence.back() != '.' && sentence.back() != '?')) {
    sentence += '.';
  }
  return sentence;
}

} // namespace nvbench::cli
