#include <nvbench/cli/plan_flags.hpp>

#include <nvbench/cli/numbers.hpp>
#include <nvbench/cli/refusal.hpp>
#include <nvbench/cli/text.hpp>

#include <limits>

namespace nvbench::cli {
namespace {

constexpr const char *fresh_seed = "random";
constexpr std::int64_t most_repetitions = 100'000;

auto adds_glob(glob_filter options::*filter, std::vector<std::string> glob_filter::*globs) {
  return [=](options &parsed, const std::string &text) { (parsed.*filter.*globs).push_back(text); };
}

std::int64_t read_between(const std::string &text, std::int64_t least, std::int64_t most) {
  const auto number = read_integer(text);
  if (number < least || number > most) {
    refuse("it is out of range; give a whole number from {} to {}", least, most);
  }
  return number;
}

void set_repetitions(options &parsed, const std::string &text) {
  parsed.repetitions = read_between(text, 1, most_repetitions);
}

void set_shuffle(options &parsed, const std::string &text) {
  parsed.shuffles = true;
  parsed.shuffle_seed.reset();
  if (text != fresh_seed) {
    parsed.shuffle_seed = static_cast<std::uint32_t>(
        read_between(text, 0, std::numeric_limits<std::uint32_t>::max()));
  }
}

void set_shard(options &parsed, const std::string &text) { parsed.shard = read_shard(text); }

} // namespace

model::shard read_shard(const std::string &text) {
  const auto parts = split(text, '/');
  const auto is_count = [](auto part) { return !part.empty() && holds_only(part, decimal_digits); };
  if (parts.size() != 2 || !is_count(parts[0]) || !is_count(parts[1])) {
    refuse("it is not K/N; write 2/8 for the second of eight shards");
  }
  const model::shard share{static_cast<std::uint64_t>(read_integer(parts[0])),
                           static_cast<std::uint64_t>(read_integer(parts[1]))};
  if (share.number == 0 || share.number > share.count) {
    refuse("there is no such shard; K runs from 1 to N");
  }
  return share;
}

flag_group plan_flags() {
  return {
      "Planning the whole run",
      {{{"--filter"},
        "GLOB",
        "Run only benchmarks whose names match. It may repeat.",
        adds_glob(&options::by_name, &glob_filter::wanted)},
       {{"--exclude"},
        "GLOB",
        "Leave out benchmarks whose names match. It may repeat.",
        adds_glob(&options::by_name, &glob_filter::unwanted)},
       {{"--tag"},
        "GLOB",
        "Run only benchmarks with such a tag. It may repeat.",
        adds_glob(&options::by_tag, &glob_filter::wanted)},
       {{"--exclude-tag"},
        "GLOB",
        "Leave out benchmarks with such a tag. It may repeat.",
        adds_glob(&options::by_tag, &glob_filter::unwanted)},
       {{"--allow-empty"},
        "",
        "Do not refuse a run that these filters leave empty.",
        [](options &parsed, const std::string &) { parsed.allows_empty = true; }},
       {{"--repetitions"}, "COUNT", "Run each state this many times. Default: 1.", set_repetitions},
       {{"--shuffle"},
        "[SEED]",
        "Run the states in a random order, which SEED repeats.",
        set_shuffle,
        fresh_seed},
       {{"--shard"}, "K/N", "Run the Kth of N even shares of the states, from 1.", set_shard}}};
}

} // namespace nvbench::cli
