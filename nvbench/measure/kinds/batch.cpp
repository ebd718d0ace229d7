#include <nvbench/measure/kinds.hpp>

#include <nvbench/gpu/captured_graph.hpp>
#include <nvbench/gpu/unavailable.hpp>
#include <nvbench/measure/extra_pass.hpp>
#include <nvbench/measure/floor.hpp>
#include <nvbench/measure/kinds/cap_search.hpp>
#include <nvbench/measure/kinds/sustained_clock.hpp>
#include <nvbench/measure/preemption.hpp>
#include <nvbench/measure/summaries.hpp>
#include <nvbench/measure/summary_labels.hpp>
#include <nvbench/model/access.hpp>
#include <nvbench/model/criteria.hpp>
#include <nvbench/support/stopwatch.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace nvbench::measure {
namespace {

/// Long enough for the events' own 2 us not to matter.
constexpr double min_batch_seconds = 0.001;
/// Under a power cap, the 50 us between batches must not matter either: idle time buys clock.
constexpr double min_capped_batch_seconds = 0.01;
/// Reached only by a launcher that launches nothing: no launch takes under 0.25 us.
constexpr double max_batch_launches = 4096;
/// The rest are queued while the device runs, so that the host's launch rate counts.
constexpr std::size_t gated_launches = 2;
/// A batch that took the host this share of its time to queue has run at the host's pace.
constexpr double host_paced_from = 0.95;
/// A power cap keeps moving the clock, and the mean with it.
constexpr outside_noise paced_by_cap{{0.01, std::numeric_limits<double>::infinity()},
                                     model::stop_reason::clock_noise};

std::size_t launches_to_fill(double batch_seconds, double seconds_each, std::size_t multiple) {
  constexpr double margin = 1.05;
  const auto least = static_cast<std::size_t>(
      std::clamp(std::ceil(margin * batch_seconds / seconds_each), 1.0, max_batch_launches));
  return (least + multiple - 1) / multiple * multiple;
}

/// For a launcher without `exec_tag::timer`, which never calls it.
class unused_timer final : public detail::launch_timer {
  void start() override {}
  void stop() override {}
};

class batch_source : public block_source {
public:
  /// Each batch has a multiple of `cycle` launches.
  batch_source(gpu_bench &bench, const sampling_rules &rules, double guessed_seconds,
               std::size_t cycle)
      : m_bench{bench},
        m_preemption{rules.precision.has_value()},
        m_cap_search{bench.rig, guessed_seconds},
        m_sustained{bench.clock, rules.timeout},
        m_cycle{cycle},
        m_launches{launches_to_fill(min_batch_seconds, guessed_seconds, cycle)} {}

  /// Call just before the first batch.
  void begin_load() {
    m_bench.clock.warm();
    m_cap_search.begin();
  }

  [[nodiscard]] std::size_t launches_per_sample() const final { return m_launches; }
  [[nodiscard]] double host_bound_share() const {
    return static_cast<double>(m_kept.host_bound_batches) / static_cast<double>(m_kept.batches);
  }
  /// Whether the device waited for the host in enough batches for that to show in their mean.
  [[nodiscard]] bool is_host_bound() const { return host_bound_share() > 0.25; }
  [[nodiscard]] std::optional<outside_noise> noise() const final {
    if (is_host_bound()) {
      return paced_by_host;
    }
    if (m_sustained.has_fallen()) {
      return paced_by_cap;
    }
    return host_bound_share() > 0.02 ? std::optional{partly_paced_by_host} : std::nullopt;
  }

  [[nodiscard]] bool needs_more() const final {
    // A device that waits for the host is not under full load.
    const double for_clock = m_sustained.has_fallen() ? m_sustained.least_seconds()
                             : is_host_bound()        ? 0
                                                      : m_cap_search.least_seconds();
    return m_kept.seconds < std::max(m_bench.chosen.batch_target_time, for_clock);
  }

  void note_start() final {
    m_kept = {};
    m_preemption.start_anew();
  }

  void take(std::size_t, block &taken) final {
    const auto batch = take_batch(taken);
    if (!batch) {
      return;
    }
    m_bench.look_for_untimed_work();
    const double seconds_each = batch->seconds / static_cast<double>(m_launches);
    taken.seconds.push_back(seconds_each);
    taken.busy_seconds = batch->seconds;
    m_cap_search.add_load(batch->seconds);
    m_sustained.judge(taken);
    // Hot launches may be far quicker than cold ones. The size is fixed from the first kept batch
    // on, so that every sample has the same weight.
    const double least = m_sustained.has_fallen() ? min_capped_batch_seconds : min_batch_seconds;
    if (const auto filling = launches_to_fill(least, seconds_each, m_cycle);
        filling > m_launches && batch->seconds < least &&
        (m_kept.batches == 0 || taken.use == block::fate::restarts)) {
      m_launches = filling;
      taken.reject(block::fate::restarts,
                   taken.use == block::fate::kept ? model::set_aside_cause::warm_up : taken.cause);
    }
    if (taken.use == block::fate::kept) {
      ++m_kept.batches;
      m_kept.host_bound_batches += batch->is_host_bound ? 1U : 0U;
      // A launcher that launches nothing must reach a target time too.
      m_kept.seconds += std::max(batch->seconds, min_batch_seconds / 2);
    }
  }

protected:
  struct timed_batch {
    double seconds = 0;
    bool is_host_bound = false;
  };

  ~batch_source() = default;

  void launch(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      m_bench.launcher.call(m_unused_timer);
    }
  }

  gpu_bench &m_bench;
  preemption_filter m_preemption;

private:
  struct totals {
    std::size_t batches = 0;
    std::size_t host_bound_batches = 0;
    double seconds = 0;
  };

  /// Gives `taken` its clock. Empty for a batch that it has counted there as set aside.
  virtual std::optional<timed_batch> take_batch(block &taken) = 0;

  unused_timer m_unused_timer;
  cap_search m_cap_search;
  sustained_clock m_sustained;
  std::size_t m_cycle;
  std::size_t m_launches;
  totals m_kept;
};

class launched_batches final : public batch_source {
public:
  launched_batches(gpu_bench &bench, const sampling_rules &rules, double device_seconds,
                   double host_seconds)
      : batch_source{bench, rules, std::max(device_seconds, host_seconds), 1},
        // The gate would hide the host's time for two calls, which here is over 2% of a batch.
        m_has_lead_in{host_seconds > std::max(min_batch_seconds / 100, device_seconds / 4)} {}

private:
  std::optional<timed_batch> take_batch(block &taken) override {
    const bool is_gated = m_bench.is_gated() && !m_has_lead_in;
    const auto count = launches_per_sample();
    const auto unpaced = m_has_lead_in ? 0 : std::min(count, gated_launches);
    m_preemption.begin_region();
    if (m_has_lead_in) {
      launch(1); // The timed ones then start as those in the middle of a loop do.
    }
    const support::stopwatch host;
    if (is_gated) {
      m_bench.close_gate();
    }
    auto &events = m_bench.rig.events;
    events.start(m_bench.stream);
    launch(unpaced);
    // A batch that fits behind the gate keeps its stop event there too.
    if (count > unpaced) {
      m_bench.rig.open_gate();
      launch(count - unpaced);
    }
    events.stop(m_bench.stream);
    const double host_seconds = host.seconds();
    m_preemption.end_region(host_seconds);
    taken.clock_hz = m_bench.clock.read();
    check_launches(m_bench.launcher);

    const double seconds = events.get_duration();
    if (!m_bench.survives_gate(is_gated && m_bench.rig.gate_stalled(), host_seconds, taken)) {
      return std::nullopt;
    }
    if (!m_preemption.keeps(seconds)) {
      ++taken.set_aside[model::set_aside_cause::preemption];
      return std::nullopt;
    }
    return timed_batch{seconds, count > unpaced && host_seconds >= host_paced_from * seconds};
  }

  bool m_has_lead_in;
};

class replayed_batches final : public batch_source {
public:
  using batch_source::batch_source;

private:
  std::optional<timed_batch> take_batch(block &taken) override {
    if (!m_graph || m_captured_launches != launches_per_sample()) {
      m_graph.emplace(m_bench.stream, [this] { launch_into_capture(); });
      m_captured_launches = launches_per_sample();
      // The first launch also uploads the graph.
      m_graph->launch();
    }
    auto &events = m_bench.rig.events;
    // This one keeps the device busy while the host queues the next. A gate would do that too, but
    // a large graph could overfill the queue behind it.
    m_graph->launch();
    events.start(m_bench.stream);
    m_graph->launch();
    events.stop(m_bench.stream);
    taken.clock_hz = m_bench.clock.read();
    return timed_batch{events.get_duration()};
  }

  /// The launcher has worked until now, so what fails here fails because of the capture.
  void launch_into_capture() {
    try {
      for (std::size_t i = 0; i < launches_per_sample(); ++i) {
        launch(1);
        check_launches(m_bench.launcher);
      }
    } catch (const stop_runner_loop &) {
      throw;
    } catch (const std::exception &error) {
      static_cast<void>(take_last_error(m_bench.launcher.last_error));
      throw gpu::unavailable{
          std::string{"a launcher cannot be captured if it waits, calls cudaMalloc or uses stream "
                      "0. This one stopped with: "} +
          error.what()};
    }
  }

  std::optional<gpu::captured_graph> m_graph;
  std::size_t m_captured_launches = 0;
};

/// Batches stop on precision or, if one is set, at the target time. `min_samples` counts launches.
sampling_rules batch_rules(detail::state_data &data, const model::settings &chosen) {
  sampling_rules rules;
  rules.context = &data.context;
  rules.kind = stats::series_kind::batched;
  if (chosen.batch_target_time > 0) {
    rules.name = "target-time";
    rules.parameters.set_float64("batch-target-time", chosen.batch_target_time);
  } else {
    rules.stop_at(model::precision_of(chosen));
  }
  limit_time(rules, chosen, rules.precision.has_value());
  rules.min_launches = static_cast<std::size_t>(std::max<int64_t>(chosen.min_samples, 0));
  rules.enough_seconds = data.enough_seconds;
  return rules;
}

/// What L2 held for batches of `launches`, which began at the rotation's turn `first_turn`.
std::string_view cache_of_batches(detail::state_data &data, const model::settings &chosen,
                                  std::size_t first_turn, std::size_t launches) {
  const auto &rotation = data.rotation;
  const bool has_rotated = rotation.turns - first_turn >= launches;
  if (rotation.exceeds_l2 && has_rotated) {
    return "cold";
  }
  if (rotation.copies != 0 && chosen.cache != "warm") {
    data.warn(model::warning_of::not_cold,
              fmt::format("Back-to-back launches ran on a hot cache, since {}.",
                          has_rotated
                              ? "the inputs hold too little device memory of their own to push "
                                "each other out of L2"
                              : "the launcher does not call the rotation's next() each time"));
  }
  return "hot";
}

batch_series sample_batches(detail::state_data &data, gpu_bench &bench, batch_source &source,
                            const sampling_rules &rules, model::measurement_kind kind) {
  const support::stopwatch wall;
  const auto first_turn = data.rotation.turns;
  source.begin_load();
  batch_series batches{sample(source, rules), std::nullopt};
  auto &record = batches.taken.record;
  record.kind = kind;
  record.cache = cache_of_batches(data, bench.chosen, first_turn, record.launches_per_sample);
  record.is_gated = bench.is_gated() && kind == model::measurement_kind::batch;
  record.wall_seconds = wall.seconds();
  if (source.is_host_bound()) {
    batches.host_bound_share = source.host_bound_share();
  }
  return batches;
}

} // namespace

bool can_batch(const user_launcher &launcher) {
  namespace tag = detail::exec_flag;
  return !launcher.has(tag::sync | tag::timer | tag::no_batch);
}

batch_series take_batches(detail::state_data &data, gpu_bench &bench, double device_seconds,
                          double host_seconds) {
  const auto rules = batch_rules(data, bench.chosen);
  launched_batches source{bench, rules, device_seconds, host_seconds};
  return sample_batches(data, bench, source, rules, model::measurement_kind::batch);
}

void summarize_batches(detail::state_data &data, gpu_bench &bench, batch_series batches) {
  add_floor(data, bench, summarize(std::move(batches.taken), data));
  if (batches.host_bound_share) {
    static const label share =
        make_label(std::string{model::host_bound_tag}, "Host Bound",
                   "Share of batches that waited for the host", "percentage");
    data.record.summaries.push_back({share, *batches.host_bound_share, {}});
    data.warn(model::warning_of::host_bound,
              fmt::format("{} is the host's launch rate, since the device had to wait for "
                          "launches. {} times them without the host.",
                          data.words->batch_time, data.words->graph));
  }
}

void measure_graph(detail::state_data &data, gpu_bench &bench) {
  extra_pass{"nv/graph", "The graph time"}.run(data, bench.chosen, [&] {
    if (!can_batch(bench.launcher)) {
      const auto &words = *data.words;
      throw gpu::unavailable{
          fmt::format("a launcher with {}, {} or {} is not run back to back. Use {}.", words.sync,
                      words.timer, words.no_batch, words.kernel_time)};
    }
    const auto rules = batch_rules(data, bench.chosen);
    const auto &earlier = data.record.measurements;
    // A replay starts again at the same copy, so a part of a turn would bring some back too soon.
    replayed_batches source{bench, rules, std::min(earlier.front().mean, earlier.back().mean),
                            data.rotation.exceeds_l2 ? data.rotation.copies : 1};
    summarize_batches(data, bench,
                      sample_batches(data, bench, source, rules, model::measurement_kind::graph));
  });
}

} // namespace nvbench::measure
