#include <nvbench/app/earlier_results.hpp>

#include <nvbench/results/read.hpp>
#include <nvbench/supervise/resume.hpp>
#include <nvbench/support/files.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace nvbench::app {
namespace {

namespace fs = std::filesystem;

/// Devices and repetitions have no part in a name, which instead occurs once for each of them.
std::multiset<std::string> measured_states(const model::results &results) {
  std::multiset<std::string> names;
  results.for_every_state([&](const model::state_record &state) {
    if (state.outcome != model::status::passed) {
      return;
    }
    const auto &benchmark = results.run->benchmarks[state.place.benchmark];
    const auto name = model::configuration_key(benchmark, state.place.configuration);
    names.insert(name);
    if (!state.measurements.empty() && state.measurements.front().sample_count() > 1) {
      names.insert(name + " as a series");
    }
  });
  return names;
}

/// Nothing for a file that does not tell its states, such as a CSV table.
std::optional<bool> coverage(const model::results &results, const std::string &path) {
  try {
    const auto stored =
        supervise::is_journal(path) ? read_journal(path) : results::read_results(path);
    const auto theirs = measured_states(stored.view());
    const auto ours = measured_states(results);
    return std::includes(ours.begin(), ours.end(), theirs.begin(), theirs.end());
  } catch (const support::usage_error &) {
    return std::nullopt;
  }
}

} // namespace

bool covers(const model::results &results, const std::string &path) {
  return coverage(results, path).value_or(false);
}

void keep_earlier_result(const std::string &path, const model::results &results) {
  const auto file = support::followed(path).string();
  const bool is_whole =
      results.partial_reason.empty() && results.counts[model::status::passed] != 0;
  bool has_copy = false;
  for (const auto &copy : support::kept_copies(file)) {
    has_copy |= !(coverage(results, copy).value_or(is_whole) && fs::remove(copy));
  }
  if ((is_whole && results.counts[model::status::failed] == 0) || !fs::is_regular_file(file) ||
      fs::is_empty(file)) {
    return;
  }
  // Of a file that does not tell its states, only the version before the first bad run is kept.
  if (!coverage(results, file).value_or(is_whole || has_copy)) {
    support::tell_user(
        fmt::format("This run falls short of the earlier result, which is kept as '{}'.",
                    support::set_aside(file)));
  }
}

void remove_covered_copies(const std::string &path, const model::results &results) {
  for (const auto &copy : support::kept_copies(path)) {
    if (std::error_code ignored; covers(results, copy)) {
      fs::remove(copy, ignored);
    }
  }
}

results::stored_results read_journal(const std::string &path) {
  auto stored = supervise::load_journal(path);
  results::stored_results results;
  results.run = stored.get_run();
  results.contests = stored.get_request().tables.contests;
  for (std::size_t index = 0; index < results.run.benchmarks.size(); ++index) {
    auto &states = results.states.emplace_back();
    stored.for_each_state(index, [&](const auto &state) { states.push_back(state); });
  }
  if (!stored.is_whole()) {
    results.partial_reason = "The states come from the journal of an unfinished run.";
  }
  return results;
}

} // namespace nvbench::app
