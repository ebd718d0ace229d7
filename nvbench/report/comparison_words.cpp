#include <nvbench/report/comparison_words.hpp>

#include <nvbench/support/escape.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace nvbench::report {
namespace {

template <typename States, typename Namer>
std::string naming_line(const std::string &heading, const States &states, Namer name_of) {
  constexpr std::size_t most_named = 10;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(states.size(), most_named); ++i) {
    names.push_back(name_of(states[i]));
  }
  const auto rest = states.size() - names.size();
  return names.empty()
             ? ""
             : support::one_line(fmt::format("{}: {}{}.", heading, fmt::join(names, ", "),
                                             rest == 0 ? "" : fmt::format(" and {} more", rest)));
}

} // namespace

std::string change_text(const compare::judgement &judged) {
  return judged.change ? fmt::format("{:+.2f}%", 100 * *judged.change) : "";
}

std::string range_text(const compare::judgement &judged) {
  return judged.range ? fmt::format("[{:+.2f}%, {:+.2f}%]", 100 * judged.range->low,
                                    100 * judged.range->high)
                      : "";
}

std::string reason_text(const compare::judgement &judged) {
  const std::string reason{name_of(judged.reason)};
  const bool is_clock =
      judged.reason == compare::doubt::clock || judged.reason == compare::doubt::cpu_clock;
  return is_clock || judged.reason == compare::doubt::tail
             ? fmt::format("{} by {:+.1f}%", reason,
                           100 * (is_clock ? judged.clock_change : judged.bulk_change))
             : reason;
}

std::vector<std::string> warning_texts(const compare::compared_state &state) {
  std::vector<std::string> texts;
  for (const auto &[role, side] :
       {std::pair{"reference", &state.reference}, {"new run", &state.candidate}}) {
    for (const auto &warning : side->warnings) {
      texts.push_back(fmt::format("In the {}: {}", role, warning));
    }
  }
  return texts;
}

// No verdict's name stands here, so that a search for one finds only states.
std::string headline(const compare::comparison &result) {
  const auto ruled = compare::rule_on(result);
  std::vector<std::string> parts;
  if (result.is_partial) {
    parts.emplace_back("the new run is partial");
  }
  const auto ambiguous = result.count(compare::verdict::ambiguous) - ruled.unjudged.size();
  for (const auto &[count, words] : {std::pair{ruled.slow.size(), "slower"},
                                     {ruled.unjudged.size(), "much slower but not judged"},
                                     {ruled.failed.size(), "failed"},
                                     {ruled.missing.size(), "not measured again"},
                                     {result.count(compare::absence::unchanged), "not measured"},
                                     {result.count(compare::verdict::fast), "faster"},
                                     {result.count(compare::verdict::same), "unchanged"},
                                     {ambiguous, "ambiguous"},
                                     {result.count(compare::absence::only_in_candidate), "new"}}) {
    if (count != 0) {
      parts.push_back(fmt::format("{} {}", count, words));
    }
  }
  const bool needs_allowance = !ruled.slow.empty() || !ruled.unjudged.empty();
  return fmt::format("{}{}{}",
                     ruled.given != compare::outcome::passed ? "Not passed"
                     : needs_allowance                       ? "Passed, as slowdowns are allowed"
                                                             : "Passed",
                     parts.empty() ? "" : ": ", fmt::join(parts, ", "));
}

std::vector<std::string> shared_value_texts(const compare::comparison &result,
                                            std::string (*quote)(std::string_view)) {
  std::vector<std::string> texts;
  for (const auto &each : compare::find_shared_values(result)) {
    texts.push_back(fmt::format(
        "Of the {} states, {} of {} are {}.",
        each.among == compare::verdict::slow ? "slower" : "faster", each.count, each.total,
        quote != nullptr ? quote(each.setting) : support::one_line(each.setting)));
  }
  return texts;
}

std::vector<std::string> objection_texts(const compare::comparison &result,
                                         std::string_view reference) {
  const auto ruled = compare::rule_on(result);
  const auto with_change = [](const compare::located_state &each) {
    const auto &judged = each.state->judged;
    const auto change = change_text(judged);
    const auto reason = reason_text(judged);
    const auto &cause = each.state->cause;
    return fmt::format("{} ({}{}{}{}{})", each.description(), change,
                       change.empty() || reason.empty() ? "" : ", ", reason,
                       cause.empty() ? "" : ": ", cause);
  };
  const auto with_reason = [](const compare::uncompared_state *each) {
    return each->kind == compare::absence::only_in_reference
               ? each->description()
               : fmt::format("{} ({})", each->description(), each->reason);
  };
  std::vector<std::string> lines{
      naming_line(fmt::format("Not compared with {}", reference), ruled.failed, with_reason),
      naming_line(fmt::format("Timed in {}, but not measured again (--allow-missing accepts that)",
                              reference),
                  ruled.missing, with_reason),
      naming_line(fmt::format("Much slower than {}, but could not be judged", reference),
                  ruled.unjudged, with_change),
      naming_line(fmt::format("SLOW against {}", reference), ruled.slow, with_change)};
  lines.erase(std::remove(lines.begin(), lines.end(), ""), lines.end());
  return lines;
}

std::string new_states_text(const compare::comparison &result, std::string_view reference) {
  std::vector<const compare::uncompared_state *> added;
  for (const auto &each : result.uncompared) {
    if (each.kind == compare::absence::only_in_candidate) {
      added.push_back(&each);
    }
  }
  return naming_line(fmt::format("New, and not in {}", reference), added,
                     [](const auto *each) { return each->description(); });
}

} // namespace nvbench::report
