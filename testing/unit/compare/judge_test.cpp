#include <nvbench/compare/judge.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace {

using namespace nvbench::compare;

constexpr double base_seconds = 100e-6;
constexpr double base_hz = 1.8e9;

struct process {
  double seconds = base_seconds;
  double noise = 0.02;
  /// Between neighbouring samples.
  double correlation = 0;
  /// Of one process's mean from the next one's.
  double run_spread = 0;
  double hz = base_hz;
  double clock_noise = 0;
  std::size_t samples = 100;
};

process slower_by(double change, process base = {}) {
  base.seconds *= 1 + change;
  return base;
}

class judging : public testing::Test {
protected:
  measured_mean measure(const process &model) {
    const double mean = model.seconds * (1 + model.run_spread * normal());
    const double fresh = std::sqrt(1 - model.correlation * model.correlation);
    std::vector<double> seconds;
    std::vector<nvbench::model::clock_run> clocks;
    for (double offset = normal(); seconds.size() < model.samples;) {
      offset = model.correlation * offset + fresh * normal();
      seconds.push_back(mean * (1 + model.noise * offset));
      clocks.push_back({1, model.hz * (1 + model.clock_noise * normal())});
    }
    return read_samples(timer::events, seconds, clocks);
  }

  measured_means measure(const process &model, std::size_t runs) {
    measured_means taken(runs);
    std::generate(taken.begin(), taken.end(), [&] { return measure(model); });
    return taken;
  }

  /// The share of `trials` for which `holds` does.
  template <typename Test>
  static double rate(int trials, Test holds) {
    int count = 0;
    for (int trial = 0; trial < trials; ++trial) {
      count += holds() ? 1 : 0;
    }
    return static_cast<double>(count) / trials;
  }

  /// Rounds of ABBA or BAAB, with each process `step` slower than the one before, and a wave.
  sequential_judgement interleave(double change, double step, const test_rules &rules) {
    constexpr std::size_t most_rounds = 20;
    const double phase = 10 * normal();
    std::array<measured_means, 2> sides;
    double position = 0;
    for (std::size_t round = 0; round < most_rounds; ++round) {
      const std::size_t outer = m_random() % 2;
      for (const auto side : {outer, 1 - outer, 1 - outer, outer}) {
        position += 1;
        measured_mean taken;
        taken.error = 0.003;
        taken.mean = (1 + (side == 1 ? change : 0)) * (1 + 0.005 * normal()) *
                     std::exp(step * position + 0.05 * std::sin(phase + position / 5));
        sides.at(side).push_back(taken);
      }
    }
    return judge_rounds(sides[0], sides[1], rules);
  }

  double normal() { return m_normal(m_random); }

private:
  std::mt19937_64 m_random{1}; // NOLINT(cert-msc32-c,cert-msc51-cpp): a test must repeat.
  std::normal_distribution<double> m_normal;
};

bool is_alarm(const judgement &judged) {
  return judged.outcome == verdict::slow || judged.outcome == verdict::fast;
}

TEST_F(judging, intervals_hold_the_truth_of_correlated_series) {
  process wandering;
  wandering.correlation = 0.9;
  wandering.samples = 500;
  EXPECT_GE(rate(300,
                 [&] {
                   const auto range =
                       judge_runs(measure(wandering, 1), measure(slower_by(0.04, wandering), 1), {})
                           .range.value();
                   return range.low <= 0.04 && 0.04 <= range.high;
                 }),
            0.93);
}

TEST_F(judging, many_states_share_one_risk) {
  process noisy;
  noisy.noise = 0.1;
  test_rules many;
  many.states = 1000;
  const auto alarms = [&](const test_rules &rules) {
    return rate(600,
                [&] { return is_alarm(judge_runs(measure(noisy, 1), measure(noisy, 1), rules)); });
  };
  EXPECT_NEAR(alarms({}), 0.03, 0.025);
  EXPECT_EQ(alarms(many), 0);
}

TEST_F(judging, wandering_series_keep_the_shared_risk) {
  process wandering;
  wandering.correlation = 0.9;
  test_rules many;
  many.states = 100;
  EXPECT_LE(rate(4000,
                 [&] {
                   return is_alarm(judge_runs(measure(wandering, 1), measure(wandering, 1), many));
                 }),
            0.05 / 100);
}

TEST_F(judging, a_significant_change_under_the_threshold_is_no_alarm) {
  process quiet;
  quiet.noise = 0.001;
  const auto before = measure(quiet, 1);
  const auto after = measure(slower_by(0.04, quiet), 1);
  test_rules lenient;
  lenient.threshold = 0.05;
  EXPECT_EQ(judge_runs(before, after, {}).outcome, verdict::slow);
  EXPECT_EQ(judge_runs(after, before, {}).outcome, verdict::fast);
  EXPECT_EQ(judge_runs(before, after, lenient).outcome, verdict::same);
}

TEST_F(judging, noise_never_passes_a_slowdown_as_the_same) {
  process noisy;
  noisy.noise = 0.2;
  EXPECT_EQ(
      rate(300,
           [&] {
             return judge_runs(measure(noisy, 1), measure(slower_by(0.03, noisy), 1), {}).outcome ==
                    verdict::same;
           }),
      0);
}

TEST_F(judging, the_clock_explains_only_what_it_can) {
  const auto at_lower_clock = [&](double change) {
    auto throttled = slower_by(change);
    throttled.hz /= 1.06;
    return judge_runs(measure({}, 1), measure(throttled, 1), {});
  };
  EXPECT_EQ(at_lower_clock(0.06).reason, doubt::clock);
  // A kernel that follows the clock would have had to get faster to stay level.
  EXPECT_EQ(at_lower_clock(0).reason, doubt::clock);
  EXPECT_EQ(at_lower_clock(0.10).outcome, verdict::slow);
  EXPECT_EQ(at_lower_clock(-0.03).outcome, verdict::fast);
}

TEST_F(judging, a_noisy_clock_is_no_excuse) {
  process jittery;
  jittery.clock_noise = 0.2;
  EXPECT_GE(rate(200,
                 [&] {
                   return judge_runs(measure(jittery, 1), measure(slower_by(0.03, jittery), 1), {})
                              .outcome == verdict::slow;
                 }),
            0.95);
}

TEST_F(judging, a_few_samples_on_neighbouring_timer_steps_are_no_alarm) {
  const auto on_step = [](double seconds) {
    return measured_means{read_samples(timer::events, std::vector<double>(3, seconds), {})};
  };
  EXPECT_EQ(judge_runs(on_step(4.096e-6), on_step(5.12e-6), {}).outcome, verdict::ambiguous);
}

TEST_F(judging, several_runs_measure_the_spread_between_them) {
  process restless;
  restless.run_spread = 0.03;
  const auto alarms = [&](std::size_t runs, double change) {
    return rate(200, [&] {
      return is_alarm(
          judge_runs(measure(restless, runs), measure(slower_by(change, restless), runs), {}));
    });
  };
  EXPECT_GT(alarms(1, 0), 0.5);
  EXPECT_LT(alarms(2, 0), 0.08);
  EXPECT_LT(alarms(5, 0), 0.08);
  EXPECT_GT(alarms(5, 0.1), 0.9);
}

TEST_F(judging, many_runs_replace_the_assumed_spread) {
  process short_kernel;
  short_kernel.seconds = 10e-6;
  short_kernel.run_spread = 0.012;
  test_rules sweep;
  sweep.states = 16;
  const auto launched = [&](double change, std::size_t runs) {
    auto taken = measure(slower_by(change, short_kernel), runs);
    for (auto &run : taken) {
      allow_for({3}, run);
    }
    return taken;
  };
  const auto alarms = [&](double change) {
    return rate(100,
                [&] { return is_alarm(judge_runs(launched(0, 10), launched(change, 10), sweep)); });
  };
  EXPECT_GE(alarms(0.03), 0.9);
  EXPECT_LE(alarms(0), 0.02);
}

TEST_F(judging, intervals_of_quantiles_hold_the_truth) {
  const auto median_of = [&](double change) {
    std::vector<double> seconds(200);
    std::generate(seconds.begin(), seconds.end(),
                  [&] { return base_seconds * (1 + change) * std::exp(0.2 * normal()); });
    auto taken = read_samples(timer::events, seconds, {});
    take_quantile(seconds, 0.5, taken);
    return measured_means{taken};
  };
  const double held = rate(300, [&] {
    const auto range = judge_runs(median_of(0), median_of(0.04), {}).range.value();
    return range.low <= 0.04 && 0.04 <= range.high && range.high - range.low < 0.2;
  });
  EXPECT_GE(held, 0.93);
}

TEST_F(judging, a_median_that_jumps_a_timer_step_is_no_alarm) {
  const auto median_of = [](std::size_t on_upper_step) {
    std::vector<double> seconds;
    for (std::size_t i = 0; i < 1000; ++i) {
      seconds.push_back(i * 37 % 100 < on_upper_step ? 5.12e-6 : 4.096e-6);
    }
    auto taken = read_samples(timer::events, seconds, {});
    take_quantile(seconds, 0.5, taken);
    return measured_means{taken};
  };
  EXPECT_EQ(judge_runs(median_of(44), median_of(56), {}).outcome, verdict::ambiguous);
}

TEST_F(judging, looking_after_each_round_keeps_the_risk_under_drift) {
  test_rules strict;
  // With no threshold, nothing but the test itself holds false alarms back.
  strict.threshold = 0;
  EXPECT_LE(rate(400, [&] { return is_alarm(interleave(0, 0.01, strict).judged); }), 0.05);
  EXPECT_GE(rate(200, [&] { return interleave(0.02, 0.01, {}).judged.outcome == verdict::slow; }),
            0.95);
}

TEST_F(judging, a_build_that_lowers_the_clock_in_every_round_is_slow) {
  auto capped = slower_by(0.06);
  capped.hz /= 1.06;
  const auto judged = judge_rounds(measure({}, 20), measure(capped, 20), {}).judged;
  EXPECT_EQ(judged.outcome, verdict::slow);
  EXPECT_NEAR(judged.clock_change, 1 / 1.06 - 1, 1e-6);
}

} // namespace
