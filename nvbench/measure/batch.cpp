#include <nvbench/measure/batch.hpp>

#include <nvbench/measure/isolated_timer.hpp>
#include <nvbench/measure/summaries.hpp>
#include <nvbench/model/access.hpp>
#include <nvbench/model/criteria.hpp>

#include <algorithm>
#include <cmath>

namespace nvbench::measure {
namespace {

/// Long enough for the events' own 2 us not to matter.
constexpr double min_batch_seconds = 0.001;
/// Reached only by a launcher that launches nothing: no launch takes under 0.25 us.
constexpr double max_batch_launches = 4096;
/// The rest are queued while the device runs, so that the host's launch rate counts.
constexpr std::size_t gated_launches = 2;

std::size_t launches_to_fill_a_batch(double seconds_each) {
  constexpr double margin = 1.05;
  return static_cast<std::size_t>(
      std::clamp(std::ceil(margin * min_batch_seconds / seconds_each), 1.0, max_batch_launches));
}

class batch_source final : public block_source {
public:
  batch_source(gpu_bench &bench, double cold_seconds)
      : m_bench{bench}, m_unused_timer{bench}, m_launches{launches_to_fill_a_batch(cold_seconds)} {}

  [[nodiscard]] std::size_t launches() const { return m_launches; }

  void take(std::size_t, block &taken) override {
    double seconds = take_unstalled(taken);
    // Hot launches may be far quicker than cold ones. The size is fixed from the first kept batch
    // on, so that every sample has the same weight.
    while (!m_is_sized && seconds * static_cast<double>(m_launches) < min_batch_seconds &&
           launches_to_fill_a_batch(seconds) > m_launches) {
      m_launches = launches_to_fill_a_batch(seconds);
      seconds = take_unstalled(taken);
    }
    m_is_sized = true;
    taken.seconds.push_back(seconds);
  }

private:
  /// Returns the time per launch.
  double take_unstalled(block &taken) {
    auto &events = m_bench.rig.timer(0);
    for (bool is_retry = false;; is_retry = true) {
      const stopwatch host;
      if (m_bench.is_gated()) {
        m_bench.close_gate();
      }
      events.start(m_bench.stream);
      launch(std::min(m_launches, gated_launches));
      // A batch that fits behind the gate keeps its stop event there too.
      if (m_launches > gated_launches) {
        m_bench.rig.open_gate();
        launch(m_launches - gated_launches);
      }
      events.stop(m_bench.stream);
      const double host_seconds = host.seconds();
      taken.clock_hz = m_bench.finish_block();
      check_launches(m_bench.launcher);

      if (!m_bench.is_gated() || !m_bench.rig.gate_stalled()) {
        return events.get_duration() / static_cast<double>(m_launches);
      }
      m_bench.note_stall(host_seconds, is_retry);
    }
  }

  void launch(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      m_bench.launcher.call(m_unused_timer);
    }
  }

  gpu_bench &m_bench;
  isolated_timer m_unused_timer;
  std::size_t m_launches;
  bool m_is_sized = false;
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
    m_launches += static_cast<int64_t>(m_source.launches());
    // A launcher that launches nothing must reach the target too.
    m_seconds +=
        std::max(seconds * static_cast<double>(m_source.launches()), min_batch_seconds / 2);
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

} // namespace

void measure_batch(state &current, gpu_bench &bench, double cold_seconds) {
  const stopwatch wall;
  batch_source source{bench, cold_seconds};
  batch_criterion criterion{bench.chosen, source};
  sampling_rules rules;
  rules.criterion = &criterion;
  rules.parameters = criterion.get_params();
  rules.timeout = bench.chosen.timeout;

  auto taken = bench.sample_device(source, rules);
  taken.record.kind = model::measurement_kind::batch;
  taken.record.cache = "hot";
  taken.record.launches_per_sample = source.launches();
  taken.record.wall_seconds = wall.seconds();
  summarize(std::move(taken), detail::access::data(current));
}

} // namespace nvbench::measure
