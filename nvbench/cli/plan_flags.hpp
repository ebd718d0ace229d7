#pragma once

#include <nvbench/cli/flags.hpp>

namespace nvbench::cli {

/// Reads `K/N`. Throws `usage_error`, with a clause.
model::shard read_shard(const std::string &text);

/// The flags that narrow, order and divide the whole run.
flag_group plan_flags();

} // namespace nvbench::cli
