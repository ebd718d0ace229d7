#include <nvbench/run/plan.hpp>
#include <nvbench/run/state_keys.hpp>

#include <algorithm>

namespace nvbench::run {
namespace {

struct card {
  state_key key;
  std::uint64_t configuration;
};

/// States of one size lie together, so each shard gets its share of every size. Among them the
/// order is scrambled: in sweep order, an axis with as many values as there are shards would give
/// each shard one value.
std::vector<card> deck_of(const model::benchmark_record &benchmark) {
  const state_keys keys{benchmark};
  std::vector<card> deck(model::planned_count(benchmark));
  for (std::size_t i = 0; i < deck.size(); ++i) {
    const auto configuration = model::planned_at(benchmark, i);
    deck[i] = {keys.of(configuration), configuration};
  }
  std::sort(deck.begin(), deck.end(), [](const card &a, const card &b) {
    return a.key.size != b.key.size ? a.key.size > b.key.size : a.key.hash < b.key.hash;
  });
  return deck;
}

} // namespace

void keep_shard(std::vector<model::benchmark_record> &benchmarks, model::shard share) {
  if (share.count == 1 || benchmarks.empty()) {
    return;
  }
  // The odd states of a suite's many small programs must not all go to the first shard.
  auto turn = stable_hash(benchmarks.front().name) % share.count;
  for (auto &benchmark : benchmarks) {
    model::check_candidate_count(benchmark);
    check_state_count(model::planned_count(benchmark) / share.count, benchmark);
    const auto deck = deck_of(benchmark);
    auto &kept = benchmark.planned.emplace();
    for (std::size_t i = 0; i < deck.size(); ++i) {
      // Where an axis lists a value twice, a merge would take the twins of two shards for one.
      if (i == 0 || deck[i].key.hash != deck[i - 1].key.hash) {
        turn = turn % share.count + 1;
        ++benchmark.unsharded_count;
      }
      if (turn == share.number) {
        kept.push_back(deck[i].configuration);
      }
    }
    std::sort(kept.begin(), kept.end());
  }
}

} // namespace nvbench::run
