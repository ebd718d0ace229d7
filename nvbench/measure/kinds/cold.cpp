#include <nvbench/measure/kinds.hpp>

#include <nvbench/measure/contender.hpp>
#include <nvbench/measure/floor.hpp>
#include <nvbench/measure/kinds/isolated_timer.hpp>
#include <nvbench/measure/kinds/other_streams.hpp>
#include <nvbench/measure/summaries.hpp>
#include <nvbench/measure/user_launcher.hpp>
#include <nvbench/model/access.hpp>
#include <nvbench/stats/description.hpp>
#include <nvbench/stats/moments.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace nvbench::measure {
namespace {

/// Times that differ by this factor cast doubt on each other.
constexpr double contradiction = 1.03;

/// Each sample has a gate and a wait of its own. Queueing many behind one gate would save little,
/// and the device then fetches later commands while it is timed: on an H100 that adds 1 us.
class cold_source final : public block_source {
public:
  cold_source(gpu_bench &bench, bool filters_preemption)
      : preemption{filters_preemption}, m_bench{bench}, m_timer{bench, preemption} {}

  preemption_filter preemption;
  double least_launcher_seconds = std::numeric_limits<double>::infinity();

  double untimed_call() { return m_timer.warm_up().device_seconds; }

  [[nodiscard]] std::optional<outside_noise> noise() const override {
    return m_bench.is_gated() ? std::nullopt : std::optional{partly_paced_by_host};
  }

  void note_start() override { preemption.start_anew(); }

  void take(std::size_t wanted, block &taken) override {
    const support::stopwatch wall;
    for (bool is_first = true; is_first || taken.has_room(wanted, wall.seconds());
         is_first = false) {
      const auto reading = m_timer.take_sample(is_first);
      taken.busy_seconds += reading.device_seconds;
      if (!m_bench.survives_gate(reading.has_stalled, reading.launcher_seconds, taken)) {
        continue;
      }
      if (!preemption.keeps(reading.device_seconds)) {
        ++taken.set_aside[model::set_aside_cause::preemption];
        continue;
      }
      taken.seconds.push_back(reading.device_seconds);
      taken.host_seconds.push_back(reading.host_seconds);
      least_launcher_seconds = std::min(least_launcher_seconds, reading.launcher_seconds);
    }
  }

private:
  gpu_bench &m_bench;
  isolated_timer m_timer;
};

void settle_doubts(detail::state_data &data, gpu_bench &bench, cold_source &source,
                   bool may_call_again) {
  source.preemption.warn_of_lost_time(data);
  while (bench.suspects_untimed_work() && may_call_again) {
    source.untimed_call();
  }
  if (bench.suspects_untimed_work()) {
    data.warn(model::warning_of::untimed_work,
              "Work on another stream or device seems to outlast the timed stream, so the time may "
              "be too short. A run with more calls would tell.");
  }
}

cold_series sample_cold(detail::state_data &data, gpu_bench &bench, const sampling_rules &rules) {
  cold_source source{bench, rules.is_own()};
  cold_series cold{bench.sample_isolated(source, rules), source.least_launcher_seconds, rules};
  cold.taken.record.kind = model::measurement_kind::cold;
  settle_doubts(data, bench, source, !bench.chosen.run_once && !rules.exact_calls);
  return cold;
}

/// Replaces `cold`, whose samples are counted as set aside for `cause`.
void sample_cold_again(detail::state_data &data, gpu_bench &bench, cold_series &cold,
                       model::set_aside_cause cause) {
  cold.rules.spare_seconds = 0;
  auto again = sample_cold(data, bench, cold.rules);
  const auto &earlier = cold.taken.record;
  again.taken.record.set_aside[cause] += cold.taken.seconds.size() + earlier.set_aside.total();
  cold = std::move(again);
}

/// Whether a few new samples, times `margin`, all lie under most of `cold`.
bool is_quicker_now(detail::state_data &data, gpu_bench &bench, const cold_series &cold,
                    double margin) {
  sampling_rules a_few;
  a_few.context = &data.context;
  a_few.min_samples = 3;
  a_few.timeout = cold.rules.timeout;
  const auto now = stats::describe(sample_cold(data, bench, a_few).taken.seconds);
  return margin * now.max < stats::describe(cold.taken.seconds).q1;
}

/// Batches hold more launches than a cold series, and may have met slow calls that it has not.
/// Returns how many samples would meet a few of those; 0 if there are none.
std::size_t samples_to_meet_spikes(const cold_series &cold, const series &batches) {
  constexpr double least_spike = 1.1;
  constexpr std::size_t spikes_to_meet = 4;
  const auto &times = batches.seconds;
  const double mean = cold.mean();
  const auto slow = static_cast<std::size_t>(std::count_if(
      times.begin(), times.end(), [&](double each) { return each > least_spike * mean; }));
  const bool is_cost_of_batching =
      2 * slow > times.size() || 2 * cold.launcher_seconds > mean ||
      is_below(batches.record.clocks.back().hz, cold.taken.record.clocks.back().hz);
  if (slow == 0 || is_cost_of_batching || stats::moments{times}.mean() <= contradiction * mean) {
    return 0;
  }
  return spikes_to_meet * times.size() * batches.record.launches_per_sample / slow;
}

class cold_contender final : public contender {
public:
  cold_contender(state &current, user_launcher &launcher)
      : m_data{detail::access::data(current)},
        m_bench{m_data, launcher, detail::access::settings_of(current)} {}

  double untimed_call() override { return m_source.untimed_call(); }
  block_source &source() override { return m_source; }
  series take_series(block_source &through, const sampling_rules &rules) override {
    return m_bench.sample_isolated(through, rules);
  }

  /// An ungated time includes the launch's way to the device.
  void match(const contender &rival) override {
    const auto &theirs = static_cast<const cold_contender &>(rival).m_bench;
    if (!theirs.is_gated()) {
      m_bench.do_without_gate();
    }
    m_bench.gates_all_streams |= theirs.gates_all_streams;
  }

  bool stands(const std::vector<double> &seconds) override {
    settle_doubts(m_data, m_bench, m_source, true);
    if (widen_gate_if_needed(m_data, m_bench, seconds, m_source.least_launcher_seconds)) {
      return false;
    }
    if (timed_nothing(m_bench, stats::moments{seconds}.mean())) {
      throw std::runtime_error{std::string{nothing_ran_error}};
    }
    return true;
  }

  void conclude(series taken) override {
    taken.record.kind = model::measurement_kind::cold;
    summarize_cold(m_data, m_bench, {std::move(taken), m_source.least_launcher_seconds, {}});
  }

private:
  detail::state_data &m_data;
  gpu_bench m_bench;
  cold_source m_source{m_bench, true};
};

} // namespace

std::unique_ptr<contender> make_cold_contender(state &current, user_launcher &launcher) {
  return std::make_unique<cold_contender>(current, launcher);
}

double cold_series::mean() const { return stats::moments{taken.seconds}.mean(); }

std::optional<cold_series> take_cold(state &current, gpu_bench &bench) {
  const support::stopwatch wall;
  cold_source first_calls{bench, false};
  if (!warm_up(current, [&] { return first_calls.untimed_call(); })) {
    return std::nullopt;
  }
  auto &data = detail::access::data(current);
  auto cold = sample_cold(data, bench, rules_for(current));
  // A race's finalists get a full visit, and the others here allow no further call.
  const bool may_try = !cold.rules.is_look && !cold.rules.exact_calls && !bench.is_single_run();
  if (may_try && !current.is_skipped() &&
      widen_gate_if_needed(data, bench, cold.taken.seconds, cold.launcher_seconds)) {
    sample_cold_again(data, bench, cold, model::set_aside_cause::early_start);
  }
  cold.taken.record.wall_seconds = wall.seconds();
  return cold;
}

void confirm_cold(detail::state_data &data, gpu_bench &bench, cold_series &cold,
                  const series &batches) {
  if (!cold.rules.precision) {
    return;
  }
  const support::stopwatch wall;
  const double earlier_seconds = cold.taken.record.wall_seconds;
  const double batch_hz = batches.record.clocks.back().hz;
  const bool has_clock_risen = is_below(cold.taken.record.clocks.back().hz, batch_hz) &&
                               !is_below(batch_hz, bench.clock.warm_hz());
  // A hot cache is the usual reason for quicker batches, so that alone proves nothing.
  const bool may_be_quicker =
      has_clock_risen || cold.mean() > contradiction * stats::moments{batches.seconds}.mean();
  if (const auto wanted = samples_to_meet_spikes(cold, batches);
      wanted > cold.taken.seconds.size()) {
    cold.rules.min_samples = wanted;
  } else if (!may_be_quicker ||
             !is_quicker_now(data, bench, cold, has_clock_risen ? 1 : contradiction)) {
    return;
  }
  sample_cold_again(data, bench, cold,
                    has_clock_risen ? model::set_aside_cause::clock
                                    : model::set_aside_cause::warm_up);
  cold.taken.record.wall_seconds = earlier_seconds + wall.seconds();
}

void summarize_cold(detail::state_data &data, gpu_bench &bench, cold_series cold) {
  const auto &record = summarize(std::move(cold.taken), data);
  if (timed_nothing(bench, record.mean)) {
    data.warn(model::warning_of::nothing_ran,
              fmt::format("Nothing seems to have run on the timed stream. Launch on "
                          "launch.get_stream(), or give your own stream to {}.",
                          data.words->set_stream));
  } else if (!bench.is_single_run()) {
    add_floor(data, bench, record);
    if (record.is_gated) {
      add_launch_estimate(data, bench, cold.launcher_seconds, record.mean);
    }
  }
  if (bench.has_abandoned_gate()) {
    data.warn(model::warning_of::gate_stalled,
              fmt::format("The {} stalled behind the gate, so it was timed without one and its "
                          "host time counts. It probably synchronizes: pass {}. (Very many "
                          "launches in one call, or serialized launches, do this too.)",
                          data.words->launcher, data.words->sync));
  }
}

} // namespace nvbench::measure
