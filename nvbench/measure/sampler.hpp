// The one sampling loop. Cold, batch and CPU-only measurements differ only in their source.
#pragma once

#include <nvbench/model/criteria.hpp>
#include <nvbench/model/state_context.hpp>
#include <nvbench/model/state_record.hpp>
#include <nvbench/state.cuh>
#include <nvbench/stopping_criterion.cuh>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace nvbench::measure {

/// Samples that were taken together, and share one value of the clock.
struct block {
  enum class fate : std::uint8_t {
    kept,
    dropped,
    /// Dropped, and so is the series so far: it is of another quantity than what follows.
    restarts,
    /// As `restarts`, but the series so far is the better one, and stands if it is long enough.
    ends
  };

  std::vector<double> seconds;
  /// Empty, or the host's time for each sample.
  std::vector<double> host_seconds;
  /// The sum of the times of all its launches.
  double busy_seconds = 0;
  std::optional<double> clock_hz;
  bool is_throttled = false;
  /// Samples that the source has already left out.
  model::set_aside_counts set_aside;
  fate use = fate::kept;
  model::set_aside_cause cause = model::set_aside_cause::clock;

  void reject(fate how, model::set_aside_cause why) {
    use = how;
    cause = why;
  }
  /// Whether it has room for another sample, after `wall_seconds` of taking them.
  [[nodiscard]] bool has_room(std::size_t wanted, double wall_seconds) const;
};

/// What wanders under a series, so that the default precision may be out of reach.
struct outside_noise {
  stats::allowance tolerance;
  model::stop_reason reason = model::stop_reason::host_noise;
};

/// The launch rate on an H100's host wanders by 10%, too slowly for a narrower interval.
inline constexpr outside_noise paced_by_host{{0.15, std::numeric_limits<double>::infinity()}};
/// The same share of the 70 us that the host is taken to add at most, where that is not known.
inline constexpr outside_noise partly_paced_by_host{{0.15, 0.15 * 70e-6}};

class block_source {
public:
  /// Fills the empty block `taken` from at least one call or batch, and at most `wanted`.
  virtual void take(std::size_t wanted, block &taken) = 0;

  /// For a source that knows more about a sample than its time: a series starts, or starts anew.
  virtual void note_start() {}
  /// The first `count` samples of the last block have joined the series.
  virtual void note_kept(std::size_t /*count*/) {}

  /// It changes only with a block that restarts the series.
  [[nodiscard]] virtual std::size_t launches_per_sample() const { return 1; }
  /// Whether the series is still too short, whatever its samples say.
  [[nodiscard]] virtual bool needs_more() const { return false; }
  [[nodiscard]] virtual std::optional<outside_noise> noise() const { return std::nullopt; }

protected:
  ~block_source() = default;
};

inline constexpr std::size_t max_samples = 50'000'000;

/// With neither `precision` nor `criterion`, a series ends at its least length.
struct sampling_rules {
  std::optional<model::asked_precision> precision;
  stats::series_kind kind = stats::series_kind::isolated;
  /// Whether `precision` leaves out a warm-up and outliers.
  bool sets_aside = true;
  stopping_criterion_base *criterion = nullptr;
  /// The rule as the result names it. Empty for a single run.
  std::string name;
  criterion_params parameters;

  std::size_t min_samples = 1;
  /// For samples of many launches each.
  std::size_t min_launches = 0;
  /// If set, the source is asked for exactly this many calls, and no limit on time applies.
  std::optional<std::size_t> exact_calls;

  double timeout = std::numeric_limits<double>::infinity();
  /// A timeout that waits for the series' least length.
  std::optional<double> enough_seconds;
  /// Whether `timeout` is a share of the run's budget, which a block should not run over.
  bool is_budgeted = false;
  /// Sampling goes on past the rule until it has taken this long.
  double spare_seconds = 0;
  /// Whether to take samples that the criterion may turn out not to need, to save clock readings.
  bool samples_ahead = false;
  /// A race's look, which goes on past `min_samples` only if they are very short.
  bool is_look = false;
  /// If set, it gets a turn before each block, and hears of progress after it.
  model::state_context *context = nullptr;

  /// NVBench's criteria are defined on single calls, so only our own rules group or filter them.
  [[nodiscard]] bool is_own() const { return precision || is_look; }
  void stop_at(model::asked_precision asked);
};

/// How often the launcher is called before the first sample, unless a limit on time comes first.
std::int64_t warm_up_runs(const model::settings &chosen);

/// Sets the limits on time, from `chosen` and the budget of the rules' context, for a series that
/// starts now.
void limit_time(sampling_rules &rules, const model::settings &chosen, bool may_spend_spare);

/// The rules for a state's cold or CPU-only samples.
sampling_rules rules_for(const state &current);

struct series {
  std::vector<double> seconds;
  /// Empty, or the host's time for each sample.
  std::vector<double> host_seconds;
  /// How the samples were taken and why sampling stopped; `summarize` adds the figures.
  model::measurement_record record;
  /// Whether time ran out before the source had a block that it would keep.
  bool is_makeshift = false;
  /// Whether it ended before its source had run for as long as that needs to.
  bool is_too_short = false;
};

/// The result holds at least one sample.
series sample(block_source &source, const sampling_rules &rules);

} // namespace nvbench::measure
