// Numbers that depend only on what a state is, and so are the same on every machine.
#pragma once

#include <nvbench/model/benchmark_record.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace nvbench::run {

/// Each bit of the result depends on every bit of `bits`.
std::uint64_t scrambled(std::uint64_t bits);

/// Unlike `std::hash`, it does not depend on the standard library.
std::uint64_t stable_hash(std::string_view text);

struct state_key {
  /// Of the benchmark's name and the axis values, whichever other states run.
  std::uint64_t hash = 0;
  /// The product of the integer axis values: the best guess at a cost that is known unmeasured.
  double size = 1;
};

class state_keys {
public:
  explicit state_keys(const model::benchmark_record &benchmark);

  [[nodiscard]] state_key of(std::uint64_t configuration) const;

private:
  const model::benchmark_record *m_benchmark;
  std::uint64_t m_name_hash;
  std::vector<std::vector<state_key>> m_by_axis_and_position;
};

} // namespace nvbench::run
