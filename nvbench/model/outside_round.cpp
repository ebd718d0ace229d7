#include <nvbench/model/outside_round.hpp>

#include <nvbench/support/errors.hpp>

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>

namespace nvbench::model {
namespace {

constexpr const char *round_variable = "NVBENCH_ROUND";

} // namespace

void hand_on(const outside_round &round, const std::string &file) {
  if (round.empty()) {
    unsetenv(round_variable);
    return;
  }
  std::ofstream out{file};
  for (const auto &key : round) {
    out << key << '\0';
  }
  if (!out.flush()) {
    throw support::usage_error{fmt::format("'{}' could not be written.", file)};
  }
  setenv(round_variable, file.c_str(), 1);
}

void keep_outside_round(std::vector<benchmark_record> &benchmarks) {
  const char *file = std::getenv(round_variable);
  // A wrapper may have passed the variable to a machine or a container that lacks the file.
  std::ifstream in{file != nullptr ? file : ""};
  if (!in) {
    return;
  }
  outside_round round;
  for (std::string key; std::getline(in, key, '\0');) {
    round.insert(key);
  }
  for (auto &benchmark : benchmarks) {
    std::vector<std::uint64_t> kept;
    for (std::uint64_t i = 0, count = planned_count(benchmark); i < count; ++i) {
      if (round.count(configuration_key(benchmark, planned_at(benchmark, i))) != 0) {
        kept.push_back(planned_at(benchmark, i));
      }
    }
    benchmark.planned = std::move(kept);
  }
}

} // namespace nvbench::model
