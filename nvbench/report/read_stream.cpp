#include <nvbench/report/read_stream.hpp>

#include <nvbench/report/read_tokens.hpp>

#include <fmt/format.h>

namespace nvbench::report {
namespace {

/// Sends the values inside a state to one tree, and all others to another.
class state_splitter {
public:
  state_splitter(text_source &source, const state_node_visitor &visit)
      : m_source{source}, m_visit{visit} {}

  void add_key(std::string_view key) { (m_state.depth() != 0 ? m_state : m_rest).add_key(key); }

  void add(json_kind kind, std::string_view text = {}) {
    constexpr std::size_t deepest = 64;
    m_source.mark_value();
    if (m_rest.depth() + m_state.depth() > deepest) {
      throw damaged_file{fmt::format("it is nested more than {} deep", deepest)};
    }
    if (m_state.depth() != 0) {
      m_state.add(kind, text);
    } else if (is_in_states()) {
      m_state.start(fmt::format("benchmarks[{}].states[{}]", m_benchmarks - 1, m_states++));
      m_state.add(kind, text);
      visit_whole_state();
    } else {
      if (m_rest.depth() == 2 && is_in_benchmarks()) {
        ++m_benchmarks;
        m_states = 0;
      }
      m_rest.add(kind, text);
    }
  }

  void close() {
    if (m_state.depth() != 0) {
      m_state.close();
      visit_whole_state();
    } else {
      m_rest.close();
    }
  }

  json_tree take_rest() { return std::move(m_rest); }

private:
  [[nodiscard]] bool is_in_benchmarks() const {
    return m_rest.is_open(1, json_kind::array, "benchmarks");
  }

  [[nodiscard]] bool is_in_states() const {
    return m_rest.depth() == 4 && is_in_benchmarks() &&
           m_rest.is_open(3, json_kind::array, "states");
  }

  void visit_whole_state() {
    if (m_state.depth() == 0) {
      m_visit(m_benchmarks - 1, m_state.root());
    }
  }

  text_source &m_source;
  const state_node_visitor &m_visit;
  json_tree m_rest;
  json_tree m_state;
  std::size_t m_benchmarks = 0;
  std::size_t m_states = 0;
};

/// `state_splitter` limits the depth.
void read_json_value(json_tokens &tokens, state_splitter &into) {
  const bool is_object = tokens.take('{');
  if (!is_object && !tokens.take('[')) {
    const auto [kind, text] = tokens.take_scalar();
    return into.add(kind, text);
  }
  into.add(is_object ? json_kind::object : json_kind::array);
  if (const char closing = is_object ? '}' : ']'; !tokens.take(closing)) {
    do {
      if (is_object) {
        into.add_key(tokens.take_string());
        tokens.expect(':');
      }
      read_json_value(tokens, into);
    } while (tokens.take(','));
    tokens.expect(closing);
  }
  into.close();
}

} // namespace

json_tree stream_states(const std::string &path, std::uint64_t most_bytes,
                        const state_node_visitor &visit) {
  text_source source{path, most_bytes};
  json_tokens tokens{source};
  state_splitter splitter{source, visit};
  read_json_value(tokens, splitter);
  tokens.expect_end();
  return splitter.take_rest();
}

} // namespace nvbench::report
