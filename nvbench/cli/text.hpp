#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace nvbench::cli {

inline constexpr std::string_view blanks = " \t\r\n";
inline constexpr std::string_view decimal_digits = "0123456789";

inline std::string_view trimmed_front(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(blanks), text.size()));
}

inline std::string_view trimmed(std::string_view text) {
  text = trimmed_front(text);
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

inline bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool holds_only(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

/// Removes `prefix` from `text`, if it is there.
inline bool take(std::string_view &text, std::string_view prefix) {
  const bool is_there = starts_with(text, prefix);
  text.remove_prefix(is_there ? prefix.size() : 0);
  return is_there;
}

/// Empty pieces are kept, so there is always at least one.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

/// What lies inside `[...]`, or else all of `text`.
inline std::string_view without_brackets(std::string_view text) {
  const auto bare = trimmed(text);
  return starts_with(bare, "[") && bare.back() == ']' ? bare.substr(1, bare.size() - 2) : text;
}

template <typename Container, typename Item>
bool is_among(const Item &item, const Container &items) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

} // namespace nvbench::cli
