#include <nvbench/report/comparison_junit.hpp>

#include <nvbench/report/comparison_words.hpp>
#include <nvbench/report/escape.hpp>

#include <fmt/ranges.h>

namespace nvbench::report {
namespace {

std::string xml_attribute(std::string_view text) {
  std::string escaped;
  for (const char c : one_line(text)) {
    const bool is_markup = c == '&' || c == '<' || c == '>' || c == '"';
    escaped += is_markup ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  // XML allows neither U+FFFE nor U+FFFF, even escaped.
  for (const auto *forbidden : {"\xef\xbf\xbe", "\xef\xbf\xbf"}) {
    for (auto at = escaped.find(forbidden); at != std::string::npos;
         at = escaped.find(forbidden, at)) {
      escaped.replace(at, 3, "\xef\xbf\xbd");
    }
  }
  return escaped;
}

/// `outcome` is `failure`, `error`, `skipped`, or empty for a pass.
void write_test_case(text_sink &out, std::string_view benchmark, std::string_view name,
                     std::string_view outcome, std::string_view message) {
  out << "    <testcase classname=\"" << xml_attribute(benchmark) << "\" name=\""
      << xml_attribute(name.empty() ? benchmark : name) << "\">";
  if (outcome.empty()) {
    out << "<system-out>" << xml_attribute(message) << "</system-out>";
  } else {
    out << "<" << outcome << " message=\"" << xml_attribute(message) << "\"/>";
  }
  out << "</testcase>\n";
}

std::string verdict_line(const compare::judgement &judged) {
  std::string line{name_of(judged.outcome)};
  for (const auto &part : {change_text(judged), range_text(judged), reason_text(judged)}) {
    line += part.empty() ? "" : " " + part;
  }
  return line;
}

} // namespace

void write_comparison_junit(text_sink &out, const compare::comparison &result) {
  const auto failed = result.count(compare::absence::failed);
  const auto failures = result.count(compare::verdict::slow);
  const auto errors = failed + (result.is_partial ? 1 : 0);
  const auto skipped =
      result.count(compare::verdict::ambiguous) + result.uncompared.size() - failed;
  const auto passed = result.count(compare::verdict::same) + result.count(compare::verdict::fast);
  const auto counts =
      fmt::format(R"(name="nvbench" tests="{}" failures="{}" errors="{}" skipped="{}")",
                  passed + failures + errors + skipped, failures, errors, skipped);
  out.print("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n",
            counts);
  for (const auto &table : result.tables) {
    for (const auto &state : table.states) {
      const auto outcome = state.judged.outcome;
      write_test_case(out, table.title, state.name,
                      outcome == compare::verdict::slow        ? "failure"
                      : outcome == compare::verdict::ambiguous ? "skipped"
                                                               : "",
                      verdict_line(state.judged));
    }
  }
  for (const auto &state : result.uncompared) {
    write_test_case(out, state.benchmark, state.name,
                    state.kind == compare::absence::failed ? "error" : "skipped", state.reason);
  }
  if (result.is_partial) {
    write_test_case(out, "nvbench", "The new run is whole", "error",
                    fmt::to_string(fmt::join(result.notes, " ")));
  }
  out << "  </testsuite>\n</testsuites>\n";
}

} // namespace nvbench::report
