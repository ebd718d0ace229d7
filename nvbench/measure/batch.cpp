#include <nvbench/measure/batch.hpp>

#include <nvbench/gpu/captured_graph.hpp>
#include <nvbench/gpu/unavailable.hpp>
#include <nvbench/measure/extra_pass.hpp>
#include <nvbench/measure/floor.hpp>
#include <nvbench/measure/isolated_timer.hpp>
#include <nvbench/measure/summaries.hpp>
#include <nvbench/measure/summary_labels.hpp>
#include <nvbench/model/access.hpp>
#include <nvbench/model/criteria.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace nvbench::measure {
namespace {

/// Long enough for the events' own 2 us not to matter.
constexpr double min_batch_seconds = 0.001;
/// Reached only by a launcher that launches nothing: no launch takes under 0.25 us.
constexpr double max_batch_launches = 4096;
/// The rest are queued while the device runs, so that the host's launch rate counts.
constexpr std::size_t gated_launches = 2;
/// A batch that took the host this share of its time to queue has run at the host's pace.
constexpr double host_paced_from = 0.95;

std::size_t launches_to_fill_a_batch(double seconds_each) {
  constexpr double margin = 1.05;
  return static_cast<std::size_t>(
      std::clamp(std::ceil(margin * min_batch_seconds / seconds_each), 1.0, max_batch_launches));
}

class batch_source : public block_source {
public:
  batch_source(gpu_bench &bench, double guessed_seconds)
      : m_bench{bench},
        m_unused_timer{bench},
        m_launches{launches_to_fill_a_batch(guessed_seconds)} {}

  [[nodiscard]] std::size_t launches_per_sample() const final { return m_launches; }
  [[nodiscard]] double host_bound_share() const {
    return static_cast<double>(m_host_bound_batches) / static_cast<double>(m_batches);
  }
  /// Whether the device waited for the host in enough batches for that to show in their mean.
  [[nodiscard]] bool is_host_bound() const { return host_bound_share() > 0.25; }
  [[nodiscard]] double most_host_seconds() const final {
    if (is_host_bound()) {
      return std::numeric_limits<double>::infinity();
    }
    return host_bound_share() > 0.02 ? unknown_host_seconds : 0;
  }

  void take(std::size_t, block &taken) final {
    double seconds = take_batch(taken);
    // Hot launches may be far quicker than cold ones. The size is fixed from the first kept batch
    // on, so that every sample has the same weight.
    while (m_batches == 0 && seconds * static_cast<double>(m_launches) < min_batch_seconds &&
           launches_to_fill_a_batch(seconds) > m_launches) {
      m_launches = launches_to_fill_a_batch(seconds);
      seconds = take_batch(taken);
    }
    ++m_batches;
    m_host_bound_batches += m_was_host_bound ? 1 : 0;
    taken.seconds.push_back(seconds);
  }

protected:
  ~batch_source() = default;

  void launch(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      m_bench.launcher.call(m_unused_timer);
    }
  }

  gpu_bench &m_bench;
  /// Of the last batch.
  bool m_was_host_bound = false;

private:
  /// Returns the time per launch.
  virtual double take_batch(block &taken) = 0;

  isolated_timer m_unused_timer;
  std::size_t m_launches;
  std::size_t m_batches = 0;
  std::size_t m_host_bound_batches = 0;
};

class launched_batches final : public batch_source {
public:
  using batch_source::batch_source;

private:
  double take_batch(block &taken) override {
    auto &events = m_bench.rig.events;
    for (bool is_retry = false;; is_retry = true) {
      const stopwatch host;
      if (m_bench.is_gated()) {
        m_bench.close_gate();
      }
      events.start(m_bench.stream);
      launch(std::min(launches_per_sample(), gated_launches));
      // A batch that fits behind the gate keeps its stop event there too.
      if (launches_per_sample() > gated_launches) {
        m_bench.rig.open_gate();
        launch(launches_per_sample() - gated_launches);
      }
      events.stop(m_bench.stream);
      const double host_seconds = host.seconds();
      taken.clock_hz = m_bench.finish_block();
      check_launches(m_bench.launcher);

      if (!m_bench.is_gated() || !m_bench.rig.gate_stalled()) {
        const double seconds = events.get_duration();
        m_was_host_bound =
            launches_per_sample() > gated_launches && host_seconds >= host_paced_from * seconds;
        return seconds / static_cast<double>(launches_per_sample());
      }
      m_bench.note_stall(host_seconds, is_retry);
    }
  }
};

class replayed_batches final : public batch_source {
public:
  using batch_source::batch_source;

private:
  double take_batch(block &taken) override {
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
    taken.clock_hz = m_bench.finish_block();
    return events.get_duration() / static_cast<double>(launches_per_sample());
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

/// Stops on precision or, if one is set, at the target time. `min_samples` counts launches.
class batch_criterion final : public stopping_criterion_base {
public:
  batch_criterion(const model::settings &chosen, const batch_source &source)
      : stopping_criterion_base{chosen.batch_target_time > 0 ? "target-time" : "precision",
                                parameters_of(chosen)},
        m_chosen{chosen},
        m_source{source} {}

private:
  static criterion_params parameters_of(const model::settings &chosen) {
    return chosen.batch_target_time > 0
               ? criterion_params{{"batch-target-time", chosen.batch_target_time}}
               : criterion_params{{"precision", model::asked_precision(chosen)}};
  }

  void do_initialize() override {
    m_precision =
        model::make_precision_rule(model::asked_precision(m_chosen), stats::series_kind::batched);
    m_launches = 0;
    m_seconds = 0;
  }

  void do_add_measurement(double seconds) override {
    m_precision->add(seconds);
    m_launches += static_cast<int64_t>(m_source.launches_per_sample());
    // A launcher that launches nothing must reach the target too.
    m_seconds += std::max(seconds * static_cast<double>(m_source.launches_per_sample()),
                          min_batch_seconds / 2);
  }

  bool do_is_finished() override {
    const double target = m_chosen.batch_target_time;
    return m_launches >= m_chosen.min_samples &&
           (target > 0 ? m_seconds >= target : m_precision->is_met());
  }

  const model::settings &m_chosen;
  const batch_source &m_source;
  std::optional<stats::precision_rule> m_precision;
  int64_t m_launches = 0;
  double m_seconds = 0;
};

void measure_batches(detail::state_data &data, gpu_bench &bench, batch_source &source,
                     model::measurement_kind kind) {
  const stopwatch wall;
  bench.warm_clock();
  batch_criterion criterion{bench.chosen, source};
  sampling_rules rules;
  rules.criterion = &criterion;
  rules.parameters = criterion.get_params();
  limit_time(rules, bench.chosen, bench.chosen.batch_target_time <= 0);
  rules.min_launches = static_cast<std::size_t>(std::max<int64_t>(bench.chosen.min_samples, 0));
  rules.enough_seconds = data.enough_seconds;

  auto taken = bench.sample_device(source, rules);
  taken.record.kind = kind;
  taken.record.cache = "hot";
  taken.record.is_gated &= kind == model::measurement_kind::batch;
  taken.record.launches_per_sample = source.launches_per_sample();
  taken.record.wall_seconds = wall.seconds();
  add_floor(data, bench, summarize(std::move(taken), data));
  if (source.is_host_bound()) {
    static const label share =
        make_label(std::string{model::host_bound_tag}, "Host Bound",
                   "Share of batches that waited for the host", "percentage");
    data.record.summaries.push_back({share, source.host_bound_share(), {}});
    data.warn("Batch GPU is the host's launch rate, since the device had to wait for launches. "
              "--graph times them without the host.");
  }
}

} // namespace

bool can_batch(const user_launcher &launcher) {
  namespace tag = detail::exec_flag;
  return !launcher.has(tag::sync | tag::timer | tag::no_batch);
}

void measure_batch(detail::state_data &data, gpu_bench &bench) {
  launched_batches source{bench, data.record.measurements.back().mean};
  measure_batches(data, bench, source, model::measurement_kind::batch);
}

void measure_graph(detail::state_data &data, gpu_bench &bench) {
  extra_pass{"nv/graph", "The graph time"}.run(data, bench.chosen, [&] {
    if (!can_batch(bench.launcher)) {
      throw gpu::unavailable{"a launcher with exec_tag::sync, exec_tag::timer or "
                             "exec_tag::no_batch is not run back to back. Use --kernel-time."};
    }
    replayed_batches source{bench, data.record.measurements.back().mean};
    measure_batches(data, bench, source, model::measurement_kind::graph);
  });
}

} // namespace nvbench::measure
