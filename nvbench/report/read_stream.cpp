#include <nvbench/report/read_stream.hpp>

#include <nvbench/report/read_source.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace nvbench::report {
namespace {

/// Sends the values inside a state to one tree, and all others to another.
class state_splitter {
public:
  state_splitter(text_source &source, const state_node_visitor &visit)
      : m_source{source}, m_visit{visit} {}

  bool add_key(std::string_view key) {
    (m_state.depth() != 0 ? m_state : m_rest).add_key(key);
    return true;
  }

  bool add(json_kind kind, std::string_view text = {}) {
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
    return true;
  }

  bool close() {
    if (m_state.depth() != 0) {
      m_state.close();
      visit_whole_state();
    } else {
      m_rest.close();
    }
    return true;
  }

  /// `parsers_words` is as `[id] parse error at line 1, column 2: context - cause; last read: ...`.
  [[noreturn]] void refuse_syntax(std::string_view parsers_words) const {
    if (m_source.is_empty()) {
      throw damaged_file{"it is empty"};
    }
    const auto between = [&](std::string_view before, std::string_view after) {
      const auto start = parsers_words.find(before);
      const auto rest =
          start == std::string_view::npos ? "" : parsers_words.substr(start + before.size());
      return rest.substr(0, rest.find(after));
    };
    const auto place = between("parse error", ":");
    if (place.empty()) {
      throw damaged_file{"it holds a number that is too large"};
    }
    throw damaged_file{
        m_source.has_ended()
            ? fmt::format("it ends{} before its JSON does, so it may have been cut short", place)
            : fmt::format("it is not JSON{} ({:.80})", place, between(" - ", "; last read"))};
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

struct sax_handler : state_splitter {
  using state_splitter::state_splitter;

  bool null() { return add(json_kind::null); }
  bool boolean(bool truth) { return add(json_kind::boolean, truth ? "true" : "false"); }
  bool number_integer(std::int64_t number) {
    return add(json_kind::number, fmt::format_int{number}.c_str());
  }
  bool number_unsigned(std::uint64_t number) {
    return add(json_kind::number, fmt::format_int{number}.c_str());
  }
  bool number_float(double, const std::string &text) { return add(json_kind::number, text); }
  bool string(const std::string &text) { return add(json_kind::string, text); }
  bool binary(const nlohmann::json::binary_t &) { return add(json_kind::null); }
  bool key(const std::string &text) { return add_key(text); }
  bool start_object(std::size_t) { return add(json_kind::object); }
  bool start_array(std::size_t) { return add(json_kind::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool parse_error(std::size_t, const std::string &, const std::exception &error) {
    refuse_syntax(error.what());
  }
};

} // namespace

json_tree stream_states(const std::string &path, std::uint64_t most_bytes,
                        const state_node_visitor &visit) {
  text_source source{path, most_bytes};
  sax_handler handler{source, visit};
  nlohmann::json::sax_parse(text_source::iterator{source}, text_source::iterator{source}, &handler);
  // The parser takes a zero byte for the end.
  if (!source.has_ended()) {
    throw damaged_file{"a zero byte follows its JSON"};
  }
  return handler.take_rest();
}

} // namespace nvbench::report
