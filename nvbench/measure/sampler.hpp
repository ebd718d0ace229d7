// The one sampling loop. Cold, batch and CPU-only measurements differ only in their source.
#pragma once

#include <nvbench/model/baseline_test.hpp>
#include <nvbench/model/state_record.hpp>
#include <nvbench/state.cuh>
#include <nvbench/stopping_criterion.cuh>

#include <cstddef>
#include <optional>
#include <vector>

namespace nvbench::measure {

/// Samples that were taken together, and share one reading of the SM clock.
struct block {
  std::vector<double> seconds;
  /// Empty, or the host's time for each sample.
  std::vector<double> host_seconds;
  std::optional<double> clock_hz;
};

/// What the host is taken to add to a sample at most, where its share is not known.
inline constexpr double unknown_host_seconds = 70e-6;

class block_source {
public:
  /// Adds at least one sample and at most `wanted` to the empty block `taken`.
  virtual void take(std::size_t wanted, block &taken) = 0;

  /// For a source that knows more about a sample than its time: a series starts, or starts anew.
  virtual void note_start() {}
  /// The first `count` samples of the last block have joined the series.
  virtual void note_kept(std::size_t /*count*/) {}

  [[nodiscard]] virtual std::size_t launches_per_sample() const { return 1; }
  /// How much of each sample may be the host's time.
  [[nodiscard]] virtual double most_host_seconds() const { return 0; }

protected:
  ~block_source() = default;
};

/// Samples form a block for this long, which bounds the overrun of a timeout.
inline constexpr double block_seconds = 0.005;

inline constexpr std::size_t max_samples = 50'000'000;

struct sampling_rules {
  /// Null takes exactly one sample.
  stopping_criterion_base *criterion = nullptr;
  criterion_params parameters;
  std::size_t min_samples = 1;
  /// For samples of many launches each. Their criterion has to honour it too.
  std::size_t min_launches = 0;
  double timeout = 0;
  /// A timeout that waits for `min_samples` and `min_launches`.
  std::optional<double> enough_seconds;
  /// Whether `timeout` is a share of the run's budget, which a block should not run over.
  bool is_budgeted = false;
  /// Sampling goes on past the criterion until it has taken this long.
  double spare_seconds = 0;
  /// Whether these rules only add to a series that has already ended well.
  bool is_extension = false;
  /// Whether to take samples that the criterion may turn out not to need, to save clock readings.
  bool samples_ahead = false;
  /// Blocks below this clock are dropped, `max_drops` times at most, with a pause after each.
  double min_clock_hz = 0;
  int max_drops = 0;
  double recovery_delay = 0;
  /// If set, sampling goes on past the criterion while this holds, within a bound.
  model::undecided_test is_undecided;
};

/// Whether `samples` from `source` are the least that `rules` ask for.
bool has_minimum(const block_source &source, const sampling_rules &rules, std::size_t samples);

/// Sets the limits on time, from `chosen` and the run's budget, for a series that starts now.
void limit_time(sampling_rules &rules, const model::settings &chosen, bool may_spend_spare);

/// The rules for a state's cold or CPU-only samples, less those on throttling.
sampling_rules rules_for(const state &current);

struct series {
  std::vector<double> seconds;
  /// Empty, or the host's time for each sample.
  std::vector<double> host_seconds;
  /// How the samples were taken and why sampling stopped; `summarize` adds the figures.
  model::measurement_record record;
};

/// The result holds at least one sample.
series sample(block_source &source, const sampling_rules &rules);

} // namespace nvbench::measure
