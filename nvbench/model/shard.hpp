#pragma once

#include <cstdint>

namespace nvbench::model {

/// Share `number` of `count`, from 1.
struct shard {
  std::uint64_t number = 1;
  std::uint64_t count = 1;
};

} // namespace nvbench::model
