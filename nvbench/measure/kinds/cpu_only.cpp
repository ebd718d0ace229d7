#include <nvbench/measure/kinds.hpp>

#include <nvbench/measure/contender.hpp>
#include <nvbench/measure/cpu_clock.hpp>
#include <nvbench/measure/preemption.hpp>
#include <nvbench/measure/sampler.hpp>
#include <nvbench/measure/summaries.hpp>
#include <nvbench/measure/user_launcher.hpp>
#include <nvbench/model/access.hpp>
#include <nvbench/support/stopwatch.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace nvbench::measure {
namespace {

/// Calls are grouped into samples of about this length, which hides the clock's own 30 ns.
constexpr double group_seconds = 20e-6;
/// A shorter series shows only one of the speeds between which a host wanders.
constexpr double least_series_seconds = 0.1;

class host_timer final : public checked_timer {
public:
  explicit host_timer(preemption_filter &preemption) : m_preemption{preemption} {}

private:
  void begin_region() override {
    m_preemption.begin_region();
    m_watch.restart();
  }
  double end_region() override {
    const double seconds = m_watch.seconds();
    m_preemption.end_region(seconds);
    return seconds;
  }

  preemption_filter &m_preemption;
  support::stopwatch m_watch;
};

class host_source final : public block_source {
public:
  host_source(user_launcher &launcher, const sampling_rules &rules)
      : preemption{rules.is_own()},
        m_launcher{launcher},
        m_may_group{rules.is_own() && !launcher.has(detail::exec_flag::timer)},
        m_least_seconds{rules.precision ? std::min({least_series_seconds, rules.timeout / 2,
                                                    rules.enough_seconds.value_or(1) / 2})
                                        : 0} {}

  preemption_filter preemption;

  [[nodiscard]] std::size_t launches_per_sample() const override { return m_calls; }
  [[nodiscard]] bool needs_more() const override {
    return m_has_least_time && m_spent_seconds < m_least_seconds;
  }
  /// For samples that are only held against those of rivals, which meet the same host.
  void waive_least_time() { m_has_least_time = false; }
  [[nodiscard]] std::optional<outside_noise> noise() const override { return paced_by_host; }

  void note_start() override { preemption.start_anew(); }
  /// Only now: a spike that filled the least time must not end the series before it has joined.
  void note_kept(std::size_t) override { m_spent_seconds += m_block_seconds; }

  /// The first call of a group is slower than the rest, so like calls need like groups.
  void group_like(const host_source &rival) {
    if (m_may_group) {
      const auto fitting = static_cast<std::size_t>(4 * group_seconds / m_call_seconds);
      m_calls = std::max(m_calls, std::min(rival.m_calls, fitting));
    }
  }

  void take(std::size_t wanted, block &taken) override {
    const support::stopwatch wall;
    // Reading the clock once more would be a third of what a short call costs.
    const bool has_untimed_part = m_launcher.has(detail::exec_flag::timer);
    double spent_seconds = 0;
    double lost_seconds = 0;
    do {
      const double seconds = m_launcher.call_timed(m_timer, m_calls);
      if (preemption.keeps(seconds)) {
        taken.seconds.push_back(seconds / static_cast<double>(m_calls));
        taken.busy_seconds += seconds;
      } else {
        ++taken.set_aside[model::set_aside_cause::preemption];
        lost_seconds += seconds;
      }
      spent_seconds = has_untimed_part ? wall.seconds() : spent_seconds + seconds;
    } while (taken.has_room(wanted, spent_seconds) && !m_clock.is_due(spent_seconds));
    m_block_seconds = spent_seconds - lost_seconds;
    taken.clock_hz = m_clock.hz_of_block(spent_seconds);
    regroup(taken);
  }

private:
  /// Every sample of a series has the same weight, so a new size starts it anew.
  void regroup(block &taken) {
    const double mean = taken.busy_seconds / static_cast<double>(taken.seconds.size());
    if (mean > 0) {
      m_call_seconds = std::min(m_call_seconds, mean / static_cast<double>(m_calls));
    }
    if (m_may_group && !m_is_settled && mean > 0 && mean < group_seconds / 2) {
      m_calls = static_cast<std::size_t>(static_cast<double>(m_calls) * group_seconds / mean);
      taken.reject(block::fate::restarts, model::set_aside_cause::warm_up);
    }
    m_is_settled = m_spent_seconds > m_least_seconds / 2;
  }

  user_launcher &m_launcher;
  host_timer m_timer{preemption};
  cpu_clock m_clock;
  bool m_may_group;
  double m_least_seconds;
  double m_spent_seconds = 0;
  double m_block_seconds = 0;
  std::size_t m_calls = 1;
  /// The least so far.
  double m_call_seconds = std::numeric_limits<double>::infinity();
  bool m_is_settled = false;
  bool m_has_least_time = true;
};

double clock_reading_seconds() {
  double least = std::numeric_limits<double>::infinity();
  for (int round = 0; round < 100; ++round) {
    least = std::min(least, support::stopwatch{}.seconds());
  }
  return least;
}

double time_unfiltered(user_launcher &launcher) {
  preemption_filter unused{false};
  host_timer timer{unused};
  return launcher.call_timed(timer);
}

class host_contender final : public contender {
public:
  host_contender(state &current, user_launcher &launcher, const sampling_rules &rules)
      : m_data{detail::access::data(current)},
        m_launcher{launcher},
        m_source{launcher, rules},
        m_may_warn_of_clock{rules.precision && launcher.has(detail::exec_flag::timer)} {}

  double untimed_call() override { return time_unfiltered(m_launcher); }
  block_source &source() override { return m_source; }
  series take_series(block_source &through, const sampling_rules &rules) override {
    m_source.waive_least_time();
    return sample(through, rules);
  }
  void match(const contender &rival) override {
    m_source.group_like(static_cast<const host_contender &>(rival).m_source);
  }
  bool stands(const std::vector<double> & /*seconds*/) override { return true; }

  void conclude(series taken) override {
    taken.record.kind = model::measurement_kind::cpu_only;
    const double mean = summarize(std::move(taken), m_data).mean;
    m_source.preemption.warn_of_lost_time(m_data);
    if (!m_may_warn_of_clock) {
      return;
    }
    if (static const double reading = clock_reading_seconds(); mean < 10 * reading) {
      m_data.warn(
          model::warning_of::clock_reading,
          fmt::format("CPU Time includes {:.0f} ns for reading the clock. Time the whole call "
                      "without {}, or repeat the work between start and stop.",
                      1e9 * reading, m_data.words->timer));
    }
  }

private:
  detail::state_data &m_data;
  user_launcher &m_launcher;
  host_source m_source;
  bool m_may_warn_of_clock;
};

} // namespace

std::unique_ptr<contender> make_host_contender(state &current, user_launcher &launcher) {
  return std::make_unique<host_contender>(current, launcher, rules_for(current));
}

void measure_cpu_only(state &current, user_launcher &launcher) {
  const support::stopwatch wall;
  if (!warm_up(current, [&] { return time_unfiltered(launcher); })) {
    return;
  }
  const auto rules = rules_for(current);
  host_contender alone{current, launcher, rules};
  auto taken = sample(alone.source(), rules);
  taken.record.wall_seconds = wall.seconds();
  alone.conclude(std::move(taken));
}

} // namespace nvbench::measure
