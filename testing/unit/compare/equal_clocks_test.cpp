#include <nvbench/compare/judge.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace {

using namespace nvbench::compare;

/// The lowest and the highest clock, between which a host switches.
struct host {
  double low_hz;
  double high_hz;
};
constexpr host switching{3.4e9, 4e9};
constexpr host slow_host{3.4e9, 3.4e9};
constexpr host fast_host{4e9, 4e9};

struct cpu_code {
  /// The power of the clock that its speed follows.
  double slope;
  double change = 0;
  /// Between processes, apart from the clock.
  double run_spread = 0.002;
};

class equal_clocks : public testing::Test {
protected:
  static constexpr int trials = 100;

  /// In each block the clock takes a step of 0.5%, and is read to within 0.2%.
  measured_mean measure(const cpu_code &code, const host &on) {
    constexpr std::size_t blocks = 24;
    constexpr std::size_t samples_per_block = 8;
    double hz = (m_random() % 2 == 0 ? on.low_hz : on.high_hz) * near_one(0.015);
    const double level = 5e-6 * (1 + code.change) * near_one(code.run_spread);
    std::vector<double> seconds;
    std::vector<nvbench::model::clock_run> clocks;
    while (clocks.size() < blocks) {
      hz *= near_one(0.005);
      clocks.push_back({samples_per_block, hz * near_one(0.002)});
      while (seconds.size() < clocks.size() * samples_per_block) {
        seconds.push_back(level * std::pow(4e9 / hz, code.slope) * near_one(0.002));
      }
    }
    auto taken = read_samples(timer::host, seconds, clocks);
    taken.has_cpu_clock = true;
    return taken;
  }

  /// One state of a sweep of 120.
  judgement judge(const cpu_code &code, const host &before, const host &after, std::size_t runs) {
    measured_means reference(runs);
    measured_means candidate(runs);
    auto unchanged = code;
    unchanged.change = 0;
    std::generate(reference.begin(), reference.end(), [&] { return measure(unchanged, before); });
    std::generate(candidate.begin(), candidate.end(), [&] { return measure(code, after); });
    test_rules rules;
    rules.states = 120;
    return judge_runs(reference, candidate, rules);
  }

  int count(verdict wanted, const cpu_code &code, const host &before, const host &after,
            std::size_t runs) {
    int found = 0;
    for (int trial = 0; trial < trials; ++trial) {
      found += judge(code, before, after, runs).outcome == wanted ? 1 : 0;
    }
    return found;
  }

  double near_one(double deviation) { return 1 + deviation * m_normal(m_random); }

private:
  std::mt19937_64 m_random{1}; // NOLINT(cert-msc32-c,cert-msc51-cpp): a test must repeat.
  std::normal_distribution<double> m_normal;
};

TEST_F(equal_clocks, a_switching_host_hides_no_slowdown) {
  EXPECT_GE(count(verdict::slow, {1, 0.05}, switching, switching, 8), 95);
  EXPECT_GE(count(verdict::slow, {0, 0.05}, switching, switching, 8), 95);
}

TEST_F(equal_clocks, a_faster_host_hides_no_slowdown) {
  EXPECT_GE(count(verdict::slow, {1, 0.1}, slow_host, fast_host, 8), 95);
  const auto judged = judge({1, 0.1}, slow_host, fast_host, 8);
  EXPECT_LT(judged.change.value(), 0);
  EXPECT_EQ(judged.reason, doubt::cpu_clock);
}

TEST_F(equal_clocks, a_slower_host_is_no_excuse_for_code_that_waits) {
  EXPECT_GE(count(verdict::slow, {0, 0.1}, fast_host, slow_host, 8), 95);
  EXPECT_GE(count(verdict::slow, {0, 0.1}, fast_host, slow_host, 1), 50);
}

TEST_F(equal_clocks, no_clock_makes_unchanged_code_slow) {
  for (const auto &code : {cpu_code{0}, {0.5}, {1}, {0, 0, 0.02}, {1, 0, 0.02}}) {
    EXPECT_LE(count(verdict::slow, code, slow_host, fast_host, 5) +
                  count(verdict::slow, code, fast_host, slow_host, 5),
              1)
        << code.slope << " " << code.run_spread;
  }
}

TEST_F(equal_clocks, new_code_is_not_taken_to_follow_the_clock_as_the_old_did) {
  measured_means computing(8);
  measured_means waiting(8);
  std::generate(computing.begin(), computing.end(), [&] { return measure({1}, fast_host); });
  std::generate(waiting.begin(), waiting.end(), [&] { return measure({0, 0.1}, slow_host); });
  EXPECT_EQ(judge_runs(computing, waiting, {}).outcome, verdict::slow);
}

TEST_F(equal_clocks, a_dip_in_the_first_small_blocks_shows_no_slope) {
  const auto waiting_at = [&](double hz) {
    std::vector<nvbench::model::clock_run> clocks{
        {20, 0.97 * hz}, {20, 0.97 * hz}, {40, 0.97 * hz}};
    clocks.resize(24, {270, hz});
    std::vector<double> seconds(80 + 21 * 270);
    std::generate(seconds.begin(), seconds.end(), [&] { return 5e-6 * near_one(0.12); });
    auto taken = read_samples(timer::host, seconds, clocks);
    taken.has_cpu_clock = true;
    return measured_means{taken};
  };
  for (int trial = 0; trial < 10; ++trial) {
    EXPECT_NE(judge_runs(waiting_at(3e9), waiting_at(3.5e9), {}).outcome, verdict::slow);
  }
}

TEST_F(equal_clocks, code_that_lowers_its_own_clock_is_neither_the_same_nor_fast) {
  EXPECT_EQ(count(verdict::ambiguous, {1}, fast_host, slow_host, 8), trials);
  EXPECT_EQ(count(verdict::ambiguous, {1, -0.08}, fast_host, slow_host, 8), trials);
}

} // namespace
