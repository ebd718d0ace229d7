#include <nvbench/report/read_tree.hpp>

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

namespace nvbench::report {
namespace {

template <typename Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  Number number{};
  const char *end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc{} && stop == end ? std::optional{number} : std::nullopt;
}

} // namespace

void json_tree::start(std::string place) {
  m_place = std::move(place);
  m_entries.clear();
  m_text.clear();
}

void json_tree::add_key(std::string_view key) {
  m_text.append(key);
  m_key_size = static_cast<std::uint32_t>(key.size());
}

void json_tree::add(json_kind kind, std::string_view text) {
  constexpr std::size_t most_values = 10'000'000;
  if (m_entries.size() == most_values) {
    throw damaged_file{fmt::format("{} holds more than {} values",
                                   m_place.empty() ? "what lies outside its states" : m_place,
                                   most_values)};
  }
  const auto index = static_cast<std::uint32_t>(m_entries.size());
  m_entries.push_back({m_text.size() - m_key_size, m_key_size,
                       static_cast<std::uint32_t>(text.size()), index + 1, kind});
  m_key_size = 0;
  m_text.append(text);
  if (kind == json_kind::array || kind == json_kind::object) {
    m_open.push_back(index);
  }
}

void json_tree::close() {
  m_entries[m_open.back()].end = static_cast<std::uint32_t>(m_entries.size());
  m_open.pop_back();
}

bool json_tree::is_open(std::size_t level, json_kind kind, std::string_view key) const {
  const json_node open{*this, m_open[level]};
  return open.kind() == kind && open.key() == key;
}

json_node json_tree::root() const { return {*this, 0}; }

json_node json_node::operator[](std::string_view name) const {
  for (const auto member : members()) {
    if (member.key() == name) {
      return member;
    }
  }
  return exists() ? json_node{*m_tree, m_index, name} : *this;
}

std::size_t json_node::size() const {
  std::size_t children = 0;
  for (auto child = begin(); child != end(); ++child) {
    ++children;
  }
  return children;
}

json_node json_node::few() const {
  constexpr std::size_t most_children = 4096;
  if (size() > most_children) {
    refuse(fmt::format("has more than {} entries", most_children));
  }
  return *this;
}

json_node json_node::container(json_kind wanted) const {
  if (*this && kind() != wanted) {
    refuse_as_not(wanted == json_kind::array ? "a list" : "an object");
  }
  return *this;
}

std::string_view json_node::text() const {
  if (kind() != json_kind::string) {
    refuse_as_not("a string");
  }
  return raw_text();
}

bool json_node::truth() const {
  if (kind() != json_kind::boolean) {
    refuse_as_not("true or false");
  }
  return raw_text() == "true";
}

std::string_view json_node::number_text() const {
  return kind() == json_kind::number || kind() == json_kind::string ? raw_text() : "";
}

double json_node::number() const {
  if (exists() && !*this) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  if (const auto parsed = parse_whole_text<double>(number_text())) {
    return *parsed;
  }
  refuse_as_not("a number");
}

std::int64_t json_node::integer() const {
  if (const auto parsed = parse_whole_text<std::int64_t>(number_text())) {
    return *parsed;
  }
  const auto real = parse_whole_text<double>(number_text());
  if (!real || std::trunc(*real) != *real || std::abs(*real) > 0x1p63) {
    refuse_as_not("an integer");
  }
  // A program that holds numbers as doubles rounds the greatest integer up.
  return *real == 0x1p63 ? INT64_MAX : static_cast<std::int64_t>(*real);
}

std::uint64_t json_node::count(std::int64_t most) const {
  const auto counted = integer();
  if (counted < 0 || counted > most) {
    refuse(fmt::format("is {}, which is out of range", counted));
  }
  return static_cast<std::uint64_t>(counted);
}

model::value json_node::scalar() const {
  if (kind() == json_kind::string) {
    return std::string{raw_text()};
  }
  const auto whole = parse_whole_text<std::int64_t>(number_text());
  return whole ? model::value{*whole} : model::value{number()};
}

void json_node::refuse_as_not(std::string_view wanted) const {
  refuse(exists() ? fmt::format("is not {}", wanted) : "is missing");
}

void json_node::refuse(std::string_view clause) const {
  auto place = m_tree->m_place;
  const auto add_member = [&](std::string_view name) {
    constexpr std::size_t longest = 60;
    place.append(place.empty() ? "" : ".").append(name.substr(0, longest));
  };
  for (auto parent = m_tree->root(); parent.m_index != m_index;) {
    auto child = parent.begin();
    std::size_t position = 0;
    for (; (*child).own().end <= m_index; ++child) {
      ++position;
    }
    if (parent.kind() == json_kind::array) {
      place += fmt::format("[{}]", position);
    } else {
      add_member((*child).key());
    }
    parent = *child;
  }
  if (!exists()) {
    add_member(m_missing_key);
  }
  throw damaged_file{fmt::format("{} {}", place.empty() ? "its content" : place, clause)};
}

} // namespace nvbench::report
