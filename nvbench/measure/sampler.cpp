#include <nvbench/measure/sampler.hpp>

#include <nvbench/criterion_manager.cuh>
#include <nvbench/model/access.hpp>
#include <nvbench/stats/moments.hpp>
#include <nvbench/support/stopwatch.hpp>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace nvbench::measure {
namespace {

using model::set_aside_cause;
using model::stop_reason;

/// Samples form a block for this long, which bounds the overrun of a timeout.
constexpr double block_seconds = 0.005;
/// Spare time takes a series no further than this: more would only make the results large.
constexpr std::size_t max_spare_samples = 100'000;
/// After this much wall time, the default precision allows for outside noise.
constexpr double noise_patience_seconds = 0.1;
/// After this much, samples have proved dearer than their own times made them seem.
constexpr double dear_after_seconds = 1;
/// A look takes up to this many samples to fill this time, which costs little beside its set-up.
constexpr std::size_t short_look_samples = 16;
constexpr double look_seconds = 200e-6;

/// How many more fit in `limit`, if `count` took `spent` of it.
std::size_t samples_that_fit(double limit, double spent, std::size_t count) {
  const double fitting = (limit - spent) / spent * static_cast<double>(count);
  return fitting > 0 ? static_cast<std::size_t>(std::min<double>(fitting, max_samples)) : 0;
}

std::vector<model::clock_run> clocks_without(const stats::unsteady_samples &unsteady,
                                             const std::vector<model::clock_run> &clocks) {
  std::vector<model::clock_run> left;
  std::uint64_t first = 0;
  for (const auto &run : clocks) {
    const auto end = first + run.samples;
    const auto is_inside = [&](std::size_t at) { return at >= first && at < end; };
    const auto &outliers = unsteady.outliers;
    const auto count =
        end - std::clamp<std::uint64_t>(unsteady.warm_up, first, end) -
        static_cast<std::uint64_t>(std::count_if(outliers.begin(), outliers.end(), is_inside));
    if (count != 0) {
      left.push_back({count, run.hz});
    }
    first = end;
  }
  return left;
}

class sampling {
public:
  sampling(block_source &source, sampling_rules rules)
      : m_source{source},
        m_rules{std::move(rules)},
        m_sets_aside{m_rules.precision && m_rules.sets_aside} {
    start_series();
  }

  series take_series() {
    auto &record = m_kept.record;
    record.criterion = m_rules.name;
    record.criterion_parameters = m_rules.parameters;
    record.stopped_by = sample_until_stopped();
    m_kept.is_too_short = !m_has_met_rule && m_source.needs_more();
    if (m_has_met_rule) {
      sample_in_spare_time();
    }
    if (const auto unsteady = find_unsteady(); unsteady.count() != 0) {
      m_kept.seconds = unsteady.remove_from(m_kept.seconds);
      m_kept.host_seconds = unsteady.remove_from(m_kept.host_seconds);
      record.clocks = clocks_without(unsteady, record.clocks);
      record.throttled_samples = std::min<std::uint64_t>(record.throttled_samples, size());
      record.set_aside[set_aside_cause::warm_up] += unsteady.warm_up;
      record.set_aside[set_aside_cause::outlier] += unsteady.outliers.size();
    }
    return std::move(m_kept);
  }

private:
  [[nodiscard]] std::size_t size() const { return m_kept.seconds.size(); }

  void start_series() {
    m_kept.seconds.clear();
    m_kept.host_seconds.clear();
    m_kept.record.clocks.clear();
    m_kept.record.throttled_samples = 0;
    m_kept.record.launches_per_sample = m_source.launches_per_sample();
    m_source.note_start();
    if (m_rules.precision) {
      m_precision = m_rules.precision->make_rule(m_rules.kind, m_source.launches_per_sample());
      if (m_sets_aside) {
        m_precision->set_aside_unsteady(m_source.launches_per_sample());
      }
    } else if (m_rules.criterion != nullptr) {
      m_rules.criterion->initialize(m_rules.parameters);
    }
  }

  [[nodiscard]] stats::unsteady_samples find_unsteady() const {
    return m_sets_aside ? stats::find_unsteady(m_kept.seconds, m_kept.record.launches_per_sample)
                        : stats::unsteady_samples{};
  }

  [[nodiscard]] bool is_long_enough(std::size_t samples) const {
    return samples >= m_rules.min_samples &&
           samples * m_kept.record.launches_per_sample >= m_rules.min_launches &&
           !m_source.needs_more() && !is_short_look();
  }

  [[nodiscard]] bool is_short_look() const {
    return m_rules.is_look && size() < short_look_samples &&
           stats::moments{m_kept.seconds}.sum() *
                   static_cast<double>(m_kept.record.launches_per_sample) <
               look_seconds;
  }

  /// Whether that still holds without the samples that will be set aside.
  [[nodiscard]] bool stays_long_enough() const {
    return is_long_enough(size()) && is_long_enough(size() - find_unsteady().count());
  }

  [[nodiscard]] std::size_t samples_wanted() const {
    if (m_rules.exact_calls) {
      return *m_rules.exact_calls - m_calls;
    }
    if (size() < m_rules.min_samples) {
      return m_rules.min_samples - size();
    }
    if (m_rules.is_look) {
      return size();
    }
    if (m_precision) {
      return m_source.needs_more() ? size() : m_precision->samples_until_check();
    }
    if (const auto *scheduled = dynamic_cast<model::scheduled_criterion *>(m_rules.criterion)) {
      return scheduled->samples_until_check();
    }
    // At most an eighth more than was needed is taken in vain.
    return m_rules.samples_ahead ? size() / 8 : 1;
  }

  /// Returns whether the series is complete with it.
  bool add_sample(double seconds) {
    m_kept.seconds.push_back(seconds);
    if (m_precision) {
      m_precision->add(seconds);
      return is_long_enough(size()) && m_precision->is_met() && stays_long_enough();
    }
    if (m_rules.criterion != nullptr) {
      m_rules.criterion->add_measurement(seconds);
    }
    return is_long_enough(size()) &&
           (m_rules.criterion == nullptr || m_rules.criterion->is_finished());
  }

  /// Adds the block's samples up to the one that completes the series. Returns whether one did.
  bool keep(const block &taken) {
    bool is_complete = false;
    std::size_t used = 0;
    for (; used < taken.seconds.size() && !is_complete; ++used) {
      if (!taken.host_seconds.empty()) {
        m_kept.host_seconds.push_back(taken.host_seconds[used]);
      }
      is_complete = add_sample(taken.seconds[used]);
    }
    if (taken.clock_hz && used != 0) {
      auto &runs = m_kept.record.clocks;
      if (runs.empty() || runs.back().hz != *taken.clock_hz) {
        // The first reading also stands for the samples before it.
        runs.push_back({runs.empty() ? size() - used : 0, *taken.clock_hz});
      }
      runs.back().samples += used;
    }
    m_kept.record.throttled_samples += taken.is_throttled ? used : 0;
    m_source.note_kept(used);
    return is_complete;
  }

  void relax_precision(double wall_seconds) {
    const bool may_allow = m_rules.precision->is_default && wall_seconds >= noise_patience_seconds;
    if (const auto noise = may_allow ? m_source.noise() : std::nullopt) {
      m_precision->relax(noise->tolerance);
      m_noise_reason = noise->reason;
    } else if (wall_seconds >= dear_after_seconds) {
      m_precision->relax({});
    }
  }

  [[nodiscard]] stop_reason reason_when_complete() const {
    if (m_rules.name.empty()) {
      return stop_reason::run_once;
    }
    return m_precision && m_precision->needed_allowance() ? m_noise_reason : stop_reason::criterion;
  }

  /// The limit that allows no further block, if any does.
  [[nodiscard]] std::optional<stop_reason> spent_limit(double wall_seconds,
                                                       std::size_t room) const {
    if (m_rules.exact_calls) {
      return m_calls >= *m_rules.exact_calls ? std::optional{stop_reason::criterion} : std::nullopt;
    }
    if (room == 0) {
      return stop_reason::budget;
    }
    if (!m_rules.is_budgeted && wall_seconds >= m_rules.timeout) {
      return stop_reason::timeout;
    }
    return std::nullopt;
  }

  /// Counts what `taken` rejects. Returns whether the series ends here.
  bool set_aside(const block &taken) {
    auto &count = m_kept.record.set_aside[taken.cause];
    count += taken.seconds.size();
    if (taken.use == block::fate::dropped) {
      return false;
    }
    constexpr std::size_t least_to_stand = 10;
    if (m_has_met_rule || (taken.use == block::fate::ends && m_precision &&
                           size() >= least_to_stand && is_long_enough(size()))) {
      return true;
    }
    count += size();
    start_series();
    return false;
  }

  block take_block(std::size_t room) {
    const auto *context = m_rules.context;
    if (context != nullptr && context->host != nullptr) {
      context->host->between_samples();
    }
    block taken;
    m_source.take(std::max<std::size_t>(std::min(samples_wanted(), room), 1), taken);
    if (context != nullptr) {
      context->note_progress();
    }
    m_calls += taken.seconds.size() + taken.set_aside.total();
    for (std::size_t i = 0; i < taken.set_aside.counts.size(); ++i) {
      m_kept.record.set_aside.counts[i] += taken.set_aside.counts[i];
    }
    return taken;
  }

  /// For a rejected block that no other can follow. Some time is better than none.
  void make_do_with(const block &last) {
    if (size() != 0) {
      m_kept.record.set_aside[last.cause] += last.seconds.size();
      return;
    }
    start_series();
    keep(last);
    m_kept.is_makeshift = true;
  }

  stop_reason sample_until_stopped() {
    const support::stopwatch wall;
    const auto earlier_calls = m_calls;
    // A share of a budget may be shorter than a block, so blocks are cut to the samples that fit.
    for (std::size_t room = m_rules.is_budgeted ? 1 : max_samples;;) {
      const auto taken = take_block(room);
      const double seconds = wall.seconds();
      if (m_rules.is_budgeted) {
        room = samples_that_fit(m_rules.timeout, seconds, m_calls - earlier_calls);
      }
      if (m_precision) {
        relax_precision(seconds);
      }
      const auto limit = spent_limit(seconds, room);
      if (taken.use == block::fate::kept) {
        if (keep(taken)) {
          m_has_met_rule = true;
          return reason_when_complete();
        }
      } else if (limit && (size() != 0 || !taken.seconds.empty())) {
        make_do_with(taken);
      } else if (set_aside(taken)) {
        return stop_reason::clock_fell;
      }
      if (limit && size() != 0) {
        return *limit;
      }
      if (limit && m_rules.exact_calls) {
        throw std::runtime_error{"Every call stalled behind the gate, so none was timed. Declare "
                                 "that the launcher synchronizes, or allow more calls."};
      }
      if (size() >= max_samples) {
        return stop_reason::sample_limit;
      }
      if (m_rules.enough_seconds && seconds >= *m_rules.enough_seconds && stays_long_enough() &&
          !(m_sets_aside && stats::is_still_falling(find_unsteady().remove_from(m_kept.seconds)))) {
        return stop_reason::timeout;
      }
    }
  }

  void sample_in_spare_time() {
    if (m_rules.spare_seconds > 0 && size() < max_spare_samples &&
        samples_that_fit(m_rules.spare_seconds, m_wall.seconds(), size()) != 0) {
      m_precision.reset();
      m_rules.criterion = nullptr;
      m_rules.min_samples = max_spare_samples;
      m_rules.timeout = m_rules.spare_seconds - m_wall.seconds();
      sample_until_stopped();
    }
  }

  block_source &m_source;
  sampling_rules m_rules;
  const bool m_sets_aside;
  const support::stopwatch m_wall;
  series m_kept;
  std::optional<stats::precision_rule> m_precision;
  stop_reason m_noise_reason = stop_reason::criterion;
  /// Or batches, kept or not.
  std::size_t m_calls = 0;
  bool m_has_met_rule = false;
};

} // namespace

bool block::has_room(std::size_t wanted, double wall_seconds) const {
  return seconds.size() + set_aside.total() < wanted && use == fate::kept &&
         std::max(wall_seconds, busy_seconds) < block_seconds;
}

void sampling_rules::stop_at(model::asked_precision asked) {
  precision = asked;
  name = "precision";
  parameters.set_float64("precision", asked.fraction);
}

std::int64_t warm_up_runs(const model::settings &chosen) {
  if (chosen.run_once) {
    return 0;
  }
  if (chosen.exact_calls > 0) {
    return std::clamp<std::int64_t>(chosen.cold_warmup_runs, 0, chosen.exact_calls - 1);
  }
  // A first launch also loads its code, so it alone says little about the skip time.
  return std::max<std::int64_t>(chosen.cold_warmup_runs, chosen.skip_time > 0 ? 2 : 0);
}

void limit_time(sampling_rules &rules, const model::settings &chosen, bool may_spend_spare) {
  rules.timeout = chosen.timeout < 0 ? std::numeric_limits<double>::infinity() : chosen.timeout;
  if (rules.context != nullptr && rules.context->share) {
    const auto share = rules.context->share->take_part();
    // The default timeout only guards a run that has no other limit.
    rules.is_budgeted = chosen.timeout == model::settings{}.timeout || share.limit < rules.timeout;
    rules.timeout = rules.is_budgeted ? share.limit : rules.timeout;
    rules.spare_seconds = may_spend_spare ? std::min(share.spare, rules.timeout) : 0;
  }
}

sampling_rules rules_for(const state &current) {
  const auto &chosen = detail::access::settings_of(current);
  sampling_rules rules;
  rules.context = &detail::access::data(current).context;
  if (current.get_run_once()) {
    return rules;
  }
  if (chosen.exact_calls > 0) {
    rules.name = "exact-calls";
    rules.parameters.set_int64("exact-calls", chosen.exact_calls);
    rules.min_samples = static_cast<std::size_t>(chosen.exact_calls - warm_up_runs(chosen));
    rules.exact_calls = rules.min_samples;
    return rules;
  }
  if (const auto samples = detail::access::data(current).context.look_samples; samples != 0) {
    rules.name = "race";
    rules.is_look = true;
    rules.min_samples = samples;
    rules.timeout = chosen.timeout < 0 ? rules.timeout : chosen.timeout;
    return rules;
  }
  if (chosen.stopping_criterion == "precision") {
    rules.stop_at(model::precision_of(chosen));
  } else {
    rules.criterion = &criterion_manager::get().get_criterion(chosen.stopping_criterion);
    rules.name = rules.criterion->get_name();
    rules.parameters = model::resolve_criterion_params(chosen);
  }
  rules.min_samples = static_cast<std::size_t>(std::max<int64_t>(chosen.min_samples, 1));
  // Whoever asks for a count of samples gets that count.
  limit_time(rules, chosen, chosen.stopping_criterion != "sample-count");
  rules.enough_seconds = detail::access::data(current).enough_seconds;
  return rules;
}

series sample(block_source &source, const sampling_rules &rules) {
  return sampling{source, rules}.take_series();
}

} // namespace nvbench::measure
