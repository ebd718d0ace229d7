#include <nvbench/cli/plan_flags.hpp>

#include <nvbench/cli/numbers.hpp>
#include <nvbench/cli/refusal.hpp>
#include <nvbench/cli/text.hpp>

namespace nvbench::cli {
namespace {

void set_shard(options &parsed, const std::string &text) {
  const auto parts = split(text, '/');
  const auto is_count = [](auto part) { return !part.empty() && holds_only(part, decimal_digits); };
  if (parts.size() != 2 || !is_count(parts[0]) || !is_count(parts[1])) {
    refuse("it is not K/N; write 2/8 for the second of eight shards");
  }
  parsed.shard = {static_cast<std::uint64_t>(read_integer(parts[0])),
                  static_cast<std::uint64_t>(read_integer(parts[1]))};
  if (parsed.shard.number == 0 || parsed.shard.number > parsed.shard.count) {
    refuse("there is no such shard; K runs from 1 to N");
  }
}

} // namespace

flag_group plan_flags() {
  return {"Planning the whole run",
          {{{"--shard"}, "K/N", "Run the Kth of N even shares of the states, from 1.", set_shard}}};
}

} // namespace nvbench::cli
