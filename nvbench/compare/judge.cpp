#include <nvbench/compare/judge.hpp>

#include <nvbench/compare/equal_clocks.hpp>
#include <nvbench/compare/evidence.hpp>
#include <nvbench/stats/moments.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace nvbench::compare {
namespace {

/// Other states tell of the spread between runs too, but share whatever shifted a whole process.
constexpr std::size_t most_borrowed_freedom = 8;
/// One spike or one wander leaves a long series with two degrees of freedom. That rightly widens
/// its interval, but far out, among many states, such a t distribution takes even a doubling for
/// chance.
constexpr double far_tail_freedom = 8;
/// One series shows only a few turns of a wander.
constexpr double wander_freedom = 3;
/// One or two samples may hold a spike, or a first call's costs, which a long series averages out.
constexpr double lone_sample_spread = 0.1;

/// Degrees of freedom that the spread between runs needs before it begins to replace the assumed
/// one.
constexpr double assumed_freedom = 2;
/// The share of a slow mode differs between runs, so it takes this much of one to make a verdict.
constexpr double least_change_by_tail = 0.05;

variance_sum variance_of_two_runs(const side &reference, const side &candidate,
                                  const test_rules &rules) {
  variance_sum variance;
  for (const auto *each : {&reference, &candidate}) {
    variance.add(each->within, each->freedom);
    variance.add(each->wander, wander_freedom);
  }
  variance.add(
      reference.least + candidate.least +
          std::min(reference.assumed + candidate.assumed, square(rules.most_assumed_spread)),
      normal_freedom);
  variance.add(std::max(0.0, square(rules.least_spread) - variance.total()), normal_freedom);
  return variance;
}

/// A few runs can agree by luck, so a side's spread counts as no less than that of both sides, nor
/// than is typical of the states. What was assumed fades as the runs grow in number. A single run
/// keeps its wander, and what its peers have shown, since it may be the odd one out.
variance_sum variance_of_runs(const side &reference, const side &candidate,
                              const test_rules &rules) {
  const double own_freedom = reference.count + candidate.count - 2;
  const double pooled =
      ((reference.count - 1) * reference.between() + (candidate.count - 1) * candidate.between()) /
      own_freedom;
  variance_sum measured;
  for (const auto *each : {&reference, &candidate}) {
    const double kept = rules.run_spread ? 1 : std::min(1.0, assumed_freedom / own_freedom);
    const double assumed = std::min(kept * each->assumed, square(rules.most_assumed_spread));
    const double own = (each->count > 1 ? kept : 1) * (each->wander + each->least);
    const double least =
        std::max({pooled, each->within + own + assumed, rules.typical_excess * each->expected(),
                  square(rules.least_spread) / 2});
    measured.add(std::max(each->between(), least) / each->count,
                 each->between() > least ? each->count - 1 : own_freedom);
  }
  const auto borrowed = std::min(static_cast<double>(most_borrowed_freedom),
                                 static_cast<double>(rules.states - 1) * own_freedom);
  variance_sum variance;
  variance.add(measured.total(), std::min(measured.freedom(), own_freedom) + borrowed);
  return variance;
}

/// Gives the runs with too few samples the spread of the other side's samples.
measured_means with_spread_of(const measured_means &lenders, measured_means runs) {
  const auto &lender = *std::max_element(
      lenders.begin(), lenders.end(),
      [](const measured_mean &a, const measured_mean &b) { return a.noise < b.noise; });
  for (auto &run : runs) {
    if (run.scatter == spread::few_samples) {
      run.scatter = spread::known;
      run.error = std::hypot(std::log1p(lender.noise), lone_sample_spread);
      run.samples = lender.samples;
      run.freedom = lender.samples - 1;
      run.run_spread = lender.run_spread;
      run.assumed_spread = lender.assumed_spread;
    }
  }
  return runs;
}

bool have_spread(const measured_means &runs) {
  return std::all_of(runs.begin(), runs.end(),
                     [](const measured_mean &run) { return run.scatter == spread::known; });
}

/// Less up to a third that lie far beyond the rest on the bad side. They widen the interval, though
/// they are no evidence against a slowdown.
measured_means without_worst_runs(measured_means runs) {
  std::sort(runs.begin(), runs.end(), [](const measured_mean &a, const measured_mean &b) {
    return a.is_higher_better ? a.mean > b.mean : a.mean < b.mean;
  });
  // Fewer could agree by luck.
  constexpr std::size_t least_kept = 4;
  for (auto kept = std::max(runs.size() - runs.size() / 3, least_kept); kept < runs.size();
       ++kept) {
    const double last = runs[kept - 1].mean;
    if (std::abs(runs[kept].mean - last) > 2 * std::abs(last - runs.front().mean)) {
      runs.resize(kept);
    }
  }
  return runs;
}

judgement judge_means(const measured_means &reference, const measured_means &candidate,
                      const test_rules &rules) {
  const side before{reference, rules};
  const side after{candidate, rules};
  if (!has_ratio(before, after)) {
    return without_interval(before, after, doubt::not_positive);
  }
  constexpr std::size_t runs_that_show_a_spread = 4;
  const auto runs = reference.size() + candidate.size();
  const auto lack = before.lack != doubt::none ? before.lack : after.lack;
  const auto &lacking = before.lack != doubt::none ? reference : candidate;
  if (lack == doubt::few_samples && (have_spread(reference) || have_spread(candidate)) &&
      (runs < runs_that_show_a_spread || lacking.size() == 1)) {
    auto judged = judge_means(with_spread_of(candidate, reference),
                              with_spread_of(reference, candidate), rules);
    judged.reason = wants_more_data(judged) ? lack : judged.reason;
    return judged;
  }
  if (lack != doubt::none && runs < runs_that_show_a_spread) {
    return without_interval(before, after, lack);
  }
  auto found = plain_evidence(before, after, candidate.front());
  if (runs == 2) {
    found.variance = variance_of_two_runs(before, after, rules);
    found.least_tail_freedom =
        std::min({far_tail_freedom, reference.front().samples - 1, candidate.front().samples - 1});
  } else {
    found.variance = variance_of_runs(before, after, rules);
  }
  return decide(found, rules);
}

bool is_change(const judgement &judged) {
  return judged.outcome == verdict::slow || judged.outcome == verdict::fast;
}

bool have_cores(const measured_means &runs) {
  return std::all_of(runs.begin(), runs.end(),
                     [](const measured_mean &run) { return run.core && run.mean > 0; });
}

measured_means each_without_spikes(measured_means runs) {
  std::transform(runs.begin(), runs.end(), runs.begin(), without_spikes);
  return runs;
}

double mean_bulk(const measured_means &runs) {
  stats::moments levels;
  for (const auto &run : runs) {
    levels.add(run.mean * run.core.value_or(series_core{}).bulk);
  }
  return levels.mean();
}

/// Sets `whole`, the verdict on the means, against the bulk of the samples. A tail counts once it
/// has come back in several runs, or is too heavy to be a few spikes.
judgement with_tails_apart(judgement whole, const measured_means &reference,
                           const measured_means &candidate, const test_rules &rules) {
  auto steady = judge_means(each_without_spikes(reference), each_without_spikes(candidate), rules);
  if (!whole.change || !whole.range || !steady.change || !steady.range) {
    return whole;
  }
  const double change = *whole.change;
  const double bulk = mean_bulk(candidate) / mean_bulk(reference) - 1;
  const auto bulk_bears_out = [&](double claimed) { return bulk / claimed >= 0.5; };
  if (is_change(whole)) {
    const bool is_new_worse = whole.outcome == verdict::slow;
    if (bulk_bears_out(change) || (is_new_worse ? candidate : reference).size() > 1 ||
        (steady.outcome == whole.outcome && std::abs(*steady.change) >= least_change_by_tail)) {
      return whole;
    }
    whole.outcome = verdict::ambiguous;
    whole.reason = doubt::tail;
    whole.bulk_change = bulk;
    whole.range = {std::min(whole.range->low, bulk), std::max(whole.range->high, bulk)};
  }
  const bool mean_allows = *steady.change > 0 ? whole.range->high > rules.threshold
                                              : whole.range->low < -rules.threshold;
  const bool steady_decides =
      is_change(steady) ? mean_allows && bulk_bears_out(*steady.change)
                        : steady.outcome == verdict::same && std::abs(change) <= rules.threshold;
  if (whole.outcome != verdict::ambiguous || !steady_decides) {
    return whole;
  }
  if (is_change(steady) && change / *steady.change < 0.5) {
    steady.reason = doubt::tail;
    steady.bulk_change = bulk;
  }
  steady.change = change;
  steady.range = {std::min(steady.range->low, change), std::max(steady.range->high, change)};
  return steady;
}

judgement judge_as_given(const measured_means &reference, const measured_means &candidate,
                         const test_rules &rules) {
  const auto misses_work = [](const measured_means &runs) {
    return std::all_of(runs.begin(), runs.end(), [](const auto &run) { return run.may_miss_work; });
  };
  if (misses_work(candidate) && !misses_work(reference)) {
    return without_interval({reference, rules}, {candidate, rules}, doubt::nothing_timed);
  }
  auto judged = judge_means(reference, candidate, rules);
  if (judged.outcome == verdict::ambiguous) {
    if (const auto usual = without_worst_runs(candidate); usual.size() < candidate.size()) {
      if (const auto milder = judge_as_given(reference, usual, rules);
          milder.outcome == verdict::slow) {
        judged.outcome = verdict::slow;
        judged.reason = doubt::none;
        judged.range.reset(); // Neither interval would fit both the mean and the verdict.
        return judged;
      }
    }
    if (std::all_of(reference.begin(), reference.end(),
                    [](const auto &run) { return run.is_rough; })) {
      judged.reason = doubt::rough_reference;
    }
  }
  if (is_same_run(reference, candidate)) {
    judged.outcome = verdict::same;
    judged.reason = doubt::none;
    return judged;
  }
  return have_cores(reference) && have_cores(candidate)
             ? with_tails_apart(judged, reference, candidate, rules)
             : judged;
}

/// `slope` is one side's, so this compares the two at the clocks that the other side met.
judgement judge_at_equal_clocks(const measured_means &reference, const measured_means &candidate,
                                stats::interval slope, const test_rules &rules) {
  const auto before = at_equal_clocks(reference, slope);
  const auto after = at_equal_clocks(candidate, slope);
  auto judged = judge_as_given(before, after, rules);
  const auto found = plain_evidence({before, rules}, {after, rules}, after.front());
  const double in_cycles = found.change_in_cycles();
  judged.worst_change = std::expm1(found.is_higher_better ? std::min(found.change, in_cycles)
                                                          : std::max(found.change, in_cycles));
  return judged;
}

/// Code can lower the CPU's clock itself, as wide vector instructions do. So only `SLOW` stands
/// against the change that was measured.
judgement with_measured_change(judgement judged, const side &reference, const side &candidate,
                               const test_rules &rules) {
  const double change = std::expm1(log_ratio(reference.means, candidate.means));
  const bool is_belied = judged.outcome == verdict::same
                             ? std::abs(change) > rules.threshold
                             : is_change(judged) && change * judged.change.value_or(0) < 0;
  const bool is_outside =
      judged.range && (change < judged.range->low || judged.range->high < change);
  if (is_belied && judged.outcome != verdict::slow) {
    judged.outcome = verdict::ambiguous;
  }
  if (is_belied || judged.reason == doubt::clock ||
      (is_outside && (judged.reason == doubt::none || wants_more_data(judged)))) {
    judged.reason = doubt::cpu_clock;
  }
  judged.change = change;
  judged.clock_change = std::expm1(log_ratio(reference.clocks, candidate.clocks));
  return judged;
}

} // namespace

std::optional<double> excess_spread(const measured_means &reference,
                                    const measured_means &candidate, const test_rules &rules) {
  double weighted_ratios = 0;
  double freedom = 0;
  for (const auto &each : {side{reference, rules}, side{without_worst_runs(candidate), rules}}) {
    if (each.is_positive && each.lack == doubt::none && each.expected() > 0) {
      weighted_ratios += (each.count - 1) * each.between() / each.expected();
      freedom += each.count - 1;
    }
  }
  if (freedom == 0 || !std::isfinite(weighted_ratios)) {
    return std::nullopt;
  }
  // Scaled by the median of a chi-square, so that the median over states is unbiased.
  return weighted_ratios / freedom / std::pow(1 - 2 / (9 * freedom), 3);
}

bool is_same_run(const measured_means &reference, const measured_means &candidate) {
  return std::equal(reference.begin(), reference.end(), candidate.begin(), candidate.end(),
                    [](const measured_mean &a, const measured_mean &b) {
                      return a.samples > 1 && a.mean == b.mean && a.noise == b.noise &&
                             a.error == b.error && a.clock_hz == b.clock_hz;
                    });
}

judgement judge_runs(const measured_means &reference, const measured_means &candidate,
                     const test_rules &rules) {
  if (!have_cpu_clocks(reference, candidate)) {
    return judge_as_given(reference, candidate, rules);
  }
  // The two may be different code, so each has its own slope. To be slower at either's clocks is
  // to be slower.
  const double slope_risk = false_alarm_risk * rules.risk_share / static_cast<double>(rules.states);
  auto surer = clock_slope(reference, slope_risk);
  auto other = clock_slope(candidate, slope_risk);
  if (other.high - other.low < surer.high - surer.low) {
    std::swap(surer, other);
  }
  auto judged = judge_at_equal_clocks(reference, candidate, surer, rules);
  if (const auto second = judge_at_equal_clocks(reference, candidate, other, rules);
      judged.outcome != verdict::slow && second.outcome == verdict::slow) {
    judged = second;
  }
  return with_measured_change(judged, {reference, rules}, {candidate, rules}, rules);
}

bool wants_more_data(const judgement &judged) {
  return judged.reason == doubt::few_rounds || judged.reason == doubt::noise ||
         judged.reason == doubt::chance ||
         (judged.reason == doubt::tail && judged.outcome == verdict::ambiguous);
}

} // namespace nvbench::compare
