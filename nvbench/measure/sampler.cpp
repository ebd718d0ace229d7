#include <nvbench/measure/sampler.hpp>

#include <nvbench/criterion_manager.cuh>
#include <nvbench/measure/progress.hpp>
#include <nvbench/measure/short_stop.hpp>
#include <nvbench/measure/stopwatch.hpp>
#include <nvbench/measure/time_share.hpp>
#include <nvbench/model/access.hpp>
#include <nvbench/model/criteria.hpp>
#include <nvbench/model/host.hpp>

#include <algorithm>
#include <limits>
#include <thread>
#include <utility>

namespace nvbench::measure {
namespace {

/// Spare time takes a series no further than this: more would only make the results large.
constexpr std::size_t max_spare_samples = 100'000;

std::size_t samples_wanted(const sampling_rules &rules, std::size_t taken) {
  if (rules.criterion == nullptr) {
    return 1;
  }
  const auto to_minimum = rules.min_samples > taken ? rules.min_samples - taken : 1;
  if (const auto *scheduled = dynamic_cast<const model::scheduled_criterion *>(rules.criterion)) {
    return taken < rules.min_samples ? to_minimum : scheduled->samples_until_check();
  }
  // At most an eighth more than was needed is taken in vain.
  return std::max(to_minimum, rules.samples_ahead ? taken / 8 : 0);
}

/// How many more fit in `limit`, if `count` took `spent` of it.
std::size_t samples_that_fit(double limit, double spent, std::size_t count) {
  const double fitting = (limit - spent) / spent * static_cast<double>(count);
  return fitting > 0 ? static_cast<std::size_t>(std::min<double>(fitting, max_samples)) : 0;
}

/// Adds the block's samples up to the one that meets the criterion. Returns whether one did.
bool keep(block_source &source, const block &taken, bool is_throttled, const sampling_rules &rules,
          series &kept) {
  bool is_met = false;
  std::size_t used = 0;
  for (; used < taken.seconds.size() && !is_met; ++used) {
    kept.seconds.push_back(taken.seconds[used]);
    if (!taken.host_seconds.empty()) {
      kept.host_seconds.push_back(taken.host_seconds[used]);
    }
    if (rules.criterion != nullptr) {
      rules.criterion->add_measurement(taken.seconds[used]);
      is_met = kept.seconds.size() >= rules.min_samples && rules.criterion->is_finished();
    }
  }
  if (taken.clock_hz) {
    auto &runs = kept.record.clocks;
    if (runs.empty() || runs.back().hz != *taken.clock_hz) {
      runs.push_back({0, *taken.clock_hz});
    }
    runs.back().samples += used;
  }
  kept.record.throttled_samples += is_throttled ? used : 0;
  source.note_kept(used);
  return is_met;
}

bool has_timed_out(const block_source &source, const sampling_rules &rules, double seconds,
                   std::size_t samples) {
  return (!rules.is_budgeted && seconds >= rules.timeout) ||
         (rules.enough_seconds && seconds >= *rules.enough_seconds &&
          has_minimum(source, rules, samples));
}

model::stop_reason sample_until_stopped(block_source &source, const sampling_rules &rules,
                                        series &kept) {
  const stopwatch wall;
  block taken;
  bool was_throttled = false;
  // A share of a budget may be shorter than a block, so blocks are cut to the samples that fit.
  std::size_t taken_count = 0;
  std::size_t room = rules.is_budgeted ? 1 : max_samples;
  short_stop early{source, rules, kept};
  for (int drops = 0;;) {
    if (auto *host = model::embedding_host()) {
      host->between_samples();
    }
    taken.seconds.clear();
    taken.host_seconds.clear();
    source.take(
        std::min(samples_wanted(rules, kept.seconds.size()), std::max<std::size_t>(room, 1)),
        taken);
    note_progress();
    if (rules.is_budgeted) {
      taken_count += taken.seconds.size();
      room = samples_that_fit(rules.timeout, wall.seconds(), taken_count);
    }

    const bool is_throttled = taken.clock_hz && *taken.clock_hz < rules.min_clock_hz;
    // The clock is read at a block's end, so the one in which it came back began throttled.
    const bool is_recovering = std::exchange(was_throttled, is_throttled) && !is_throttled;
    if ((is_throttled || is_recovering) && drops < rules.max_drops &&
        wall.seconds() + rules.recovery_delay < rules.enough_seconds.value_or(rules.timeout)) {
      kept.record.dropped_samples += taken.seconds.size();
      if (is_throttled) {
        ++drops;
        std::this_thread::sleep_for(std::chrono::duration<double>{rules.recovery_delay});
      }
    } else if (early.has_clock_fallen(taken)) {
      kept.record.dropped_samples += taken.seconds.size();
      return model::stop_reason::clock_fell;
    } else if (keep(source, taken, is_throttled || is_recovering, rules, kept)) {
      return model::stop_reason::criterion;
    } else if (rules.criterion == nullptr) {
      return model::stop_reason::run_once;
    } else if (kept.seconds.size() >= max_samples) {
      return model::stop_reason::sample_limit;
    } else if (room == 0) {
      return model::stop_reason::budget;
    } else if (has_timed_out(source, rules, wall.seconds(), kept.seconds.size())) {
      return model::stop_reason::timeout;
    } else if (early.is_within_host_noise(wall.seconds())) {
      return model::stop_reason::host_noise;
    }
  }
}

/// Leaves the decision to `min_samples`.
class always_finished final : public stopping_criterion_base {
public:
  always_finished() : stopping_criterion_base{"", {}} {}

private:
  void do_initialize() override {}
  void do_add_measurement(double) override {}
  bool do_is_finished() override { return true; }
};

/// Takes `kept` on to `count` samples, for `seconds` at most.
model::stop_reason extend(block_source &source, sampling_rules rules, std::size_t count,
                          double seconds, series &kept) {
  always_finished at_count;
  rules.criterion = &at_count;
  rules.is_extension = true;
  rules.min_samples = count;
  rules.timeout = seconds;
  return sample_until_stopped(source, rules, kept);
}

void sample_while_undecided(block_source &source, const sampling_rules &rules,
                            const stopwatch &wall, series &kept) {
  for (int look = 0; look < model::max_baseline_doublings; ++look) {
    const auto doubled = 2 * kept.seconds.size();
    const double left = rules.timeout - wall.seconds();
    if (left <= 0 || doubled > max_samples ||
        !rules.is_undecided(kept.seconds, kept.record.clocks) ||
        extend(source, rules, doubled, left, kept) == model::stop_reason::clock_fell) {
      return;
    }
  }
}

void sample_in_spare_time(block_source &source, const sampling_rules &rules, const stopwatch &wall,
                          series &kept) {
  if (samples_that_fit(rules.spare_seconds, wall.seconds(), kept.seconds.size()) != 0 &&
      kept.seconds.size() < max_spare_samples) {
    extend(source, rules, max_spare_samples, rules.spare_seconds - wall.seconds(), kept);
  }
}

} // namespace

bool has_minimum(const block_source &source, const sampling_rules &rules, std::size_t samples) {
  return samples >= rules.min_samples &&
         samples * source.launches_per_sample() >= rules.min_launches;
}

void limit_time(sampling_rules &rules, const model::settings &chosen, bool may_spend_spare) {
  rules.timeout = chosen.timeout < 0 ? std::numeric_limits<double>::infinity() : chosen.timeout;
  if (const auto share = take_time_share()) {
    // The default timeout only guards a run that has no other limit.
    rules.is_budgeted = chosen.timeout == model::settings{}.timeout || share->limit < rules.timeout;
    rules.timeout = rules.is_budgeted ? share->limit : rules.timeout;
    rules.spare_seconds = may_spend_spare ? std::min(share->spare, rules.timeout) : 0;
  }
}

sampling_rules rules_for(const state &current) {
  const auto &chosen = detail::access::settings_of(current);
  sampling_rules rules;
  if (!chosen.run_once && !chosen.profile) {
    rules.criterion = &criterion_manager::get().get_criterion(chosen.stopping_criterion);
    rules.parameters = model::resolve_criterion_params(chosen);
  }
  rules.min_samples = static_cast<std::size_t>(std::max<int64_t>(chosen.min_samples, 1));
  // Whoever asks for a count of samples gets that count.
  const bool may_take_more = chosen.stopping_criterion != "sample-count";
  limit_time(rules, chosen, may_take_more);
  rules.enough_seconds = detail::access::data(current).enough_seconds;
  if (may_take_more) {
    rules.is_undecided = detail::access::data(current).is_undecided;
  }
  return rules;
}

series sample(block_source &source, const sampling_rules &rules) {
  series kept;
  source.note_start();
  if (rules.criterion != nullptr) {
    rules.criterion->initialize(rules.parameters);
    kept.record.criterion = rules.criterion->get_name();
    kept.record.criterion_parameters = rules.parameters;
  }
  const stopwatch wall;
  kept.record.stopped_by = sample_until_stopped(source, rules, kept);
  const bool is_content = kept.record.stopped_by == model::stop_reason::criterion ||
                          kept.record.stopped_by == model::stop_reason::host_noise;
  if (rules.is_undecided && is_content) {
    sample_while_undecided(source, rules, wall, kept);
  }
  if (rules.spare_seconds > 0 && is_content) {
    sample_in_spare_time(source, rules, wall, kept);
  }
  return kept;
}

} // namespace nvbench::measure
