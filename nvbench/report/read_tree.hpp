// A small part of a JSON file as a tree, with getters that name the place of what they refuse.
#pragma once

#include <nvbench/model/value.hpp>

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace nvbench::report {

/// A clause that says what is wrong with a file, and where.
struct damaged_file : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class json_kind : std::uint8_t { null, boolean, number, string, array, object };

class json_node;

/// Flat, so that one state after another is parsed into the same memory.
class json_tree {
public:
  /// Empties the tree. `place` is where its root lies in the file, as `benchmarks[0].states[3]`.
  void start(std::string place);
  /// Names the next value.
  void add_key(std::string_view key);
  /// A number or a boolean is given as its text. An array or an object stays open until `close`.
  void add(json_kind kind, std::string_view text = {});
  void close();

  [[nodiscard]] std::size_t depth() const { return m_open.size(); }
  /// Whether the container that is open at depth `level` is of that kind and has that key.
  [[nodiscard]] bool is_open(std::size_t level, json_kind kind, std::string_view key = {}) const;
  [[nodiscard]] json_node root() const;

private:
  friend class json_node;

  struct entry {
    /// Where its key, and then its text, lie in `m_text`.
    std::size_t start;
    std::uint32_t key_size;
    std::uint32_t text_size;
    /// The index after its last descendant.
    std::uint32_t end;
    json_kind kind;
  };

  std::string m_place;
  std::vector<entry> m_entries;
  std::string m_text;
  std::uint32_t m_key_size = 0;
  std::vector<std::uint32_t> m_open;
};

/// One value of a tree. A missing member is a null, and a null is an empty array or object. Getters
/// throw `damaged_file`.
class json_node {
public:
  class iterator;

  json_node(const json_tree &tree, std::uint32_t index, std::string_view missing_key = {})
      : m_tree{&tree}, m_index{index}, m_missing_key{missing_key} {}

  [[nodiscard]] bool exists() const { return m_missing_key.empty(); }
  [[nodiscard]] json_kind kind() const { return exists() ? own().kind : json_kind::null; }
  /// Whether it is neither missing nor null.
  explicit operator bool() const { return kind() != json_kind::null; }
  [[nodiscard]] std::string_view key() const {
    return {m_tree->m_text.data() + own().start, own().key_size};
  }

  /// `name` must outlive the result.
  json_node operator[](std::string_view name) const;
  /// Both give this node, for a loop over it, once its kind is checked.
  [[nodiscard]] json_node elements() const { return container(json_kind::array); }
  [[nodiscard]] json_node members() const { return container(json_kind::object); }
  [[nodiscard]] iterator begin() const;
  [[nodiscard]] iterator end() const;
  [[nodiscard]] std::size_t size() const;
  /// This node, unless it has so many children that a search for each would be slow.
  [[nodiscard]] json_node few() const;

  [[nodiscard]] std::string_view text() const;
  /// Empty for a null.
  [[nodiscard]] std::string text_or_empty() const { return std::string{*this ? text() : ""}; }
  [[nodiscard]] bool truth() const;
  /// Numbers may be quoted. A null is how JSON holds what is not finite, so it gives a NaN.
  [[nodiscard]] double number() const;
  /// `1.0` and `1e3` are integers too.
  [[nodiscard]] std::int64_t integer() const;
  /// An integer from 0 to `most`.
  [[nodiscard]] std::uint64_t count(std::int64_t most = INT64_MAX) const;
  /// A string, an integer or a float, by its look.
  [[nodiscard]] model::value scalar() const;

  /// `clause` follows this node's place, as in "is not a number".
  [[noreturn]] void refuse(std::string_view clause) const;

private:
  [[nodiscard]] const json_tree::entry &own() const { return m_tree->m_entries[m_index]; }
  [[nodiscard]] std::string_view raw_text() const {
    return {key().data() + own().key_size, own().text_size};
  }
  [[nodiscard]] json_node container(json_kind wanted) const;
  [[nodiscard]] std::string_view number_text() const;
  [[noreturn]] void refuse_as_not(std::string_view wanted) const;

  const json_tree *m_tree;
  /// For a missing member, its object's.
  std::uint32_t m_index;
  std::string_view m_missing_key;
};

class json_node::iterator {
public:
  explicit iterator(json_node at) : m_at{at} {}

  json_node operator*() const { return m_at; }
  void operator++() { m_at.m_index = m_at.own().end; }
  bool operator!=(const iterator &other) const { return m_at.m_index != other.m_at.m_index; }

private:
  json_node m_at;
};

inline json_node::iterator json_node::begin() const { return iterator{{*m_tree, m_index + 1}}; }
inline json_node::iterator json_node::end() const {
  return iterator{{*m_tree, exists() ? own().end : m_index + 1}};
}

} // namespace nvbench::report
