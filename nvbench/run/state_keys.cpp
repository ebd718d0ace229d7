#include <nvbench/run/state_keys.hpp>

#include <algorithm>
#include <cmath>

namespace nvbench::run {

std::uint64_t scrambled(std::uint64_t bits) {
  // The output function of SplitMix64.
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31U);
}

std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = text.size();
  for (const char each : text) {
    hash = scrambled(hash + static_cast<unsigned char>(each));
  }
  return hash;
}

state_keys::state_keys(const model::benchmark_record &benchmark)
    : m_benchmark{&benchmark}, m_name_hash{stable_hash(benchmark.name)} {
  for (const auto &axis : benchmark.axes) {
    const auto name_hash = stable_hash(axis.name);
    auto &keys = m_by_axis_and_position.emplace_back(axis.size());
    for (std::size_t position = 0; position < keys.size(); ++position) {
      const auto held = axis.value_at(position);
      keys[position].hash = scrambled(name_hash + stable_hash(model::to_text(held)));
      if (const auto *integer = std::get_if<std::int64_t>(&held);
          integer != nullptr && !axis.is_repetition) {
        keys[position].size = std::max(1.0, std::abs(static_cast<double>(*integer)));
      }
    }
  }
}

state_key state_keys::of(std::uint64_t configuration) const {
  state_key key{m_name_hash};
  const auto positions = model::axis_positions(*m_benchmark, configuration);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const auto &part = m_by_axis_and_position[i][positions[i]];
    key.hash = scrambled(key.hash + part.hash);
    key.size *= part.size;
  }
  return key;
}

} // namespace nvbench::run
