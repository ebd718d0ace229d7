#include <nvbench/stats/description.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <random>
#include <stdexcept>
#include <vector>

namespace nvbench::stats {
namespace {

TEST(description, matches_a_worked_example) {
  const description result = describe(std::vector{7.0, 1.0, 4.0, 2.0});
  EXPECT_EQ(result.count, 4U);
  EXPECT_DOUBLE_EQ(result.mean, 3.5);
  EXPECT_DOUBLE_EQ(result.min, 1.0);
  EXPECT_DOUBLE_EQ(result.max, 7.0);
  EXPECT_DOUBLE_EQ(result.q1, 1.75);
  EXPECT_DOUBLE_EQ(result.median, 3.0);
  EXPECT_DOUBLE_EQ(result.q3, 4.75);
  EXPECT_DOUBLE_EQ(result.stdev.value_or(-1.0), std::sqrt(7.0));
}

TEST(description, one_sample_has_no_stdev) {
  const description result = describe(std::vector{2.5});
  EXPECT_EQ(result.mean, 2.5);
  EXPECT_EQ(result.q1, 2.5);
  EXPECT_EQ(result.q3, 2.5);
  EXPECT_FALSE(result.stdev);
}

TEST(description, refuses_an_empty_series) {
  EXPECT_THROW((void)describe(std::vector<double>{}), std::invalid_argument);
}

TEST(description, a_constant_series_is_exact) {
  const description result = describe(std::vector(1000, 0.1));
  EXPECT_EQ(result.mean, 0.1);
  EXPECT_EQ(result.stdev, 0.0);
}

TEST(description, keeps_a_small_spread_on_a_large_mean) {
  EXPECT_DOUBLE_EQ(describe(std::vector{1e9 + 1.0, 1e9 + 2.0, 1e9 + 3.0}).stdev.value_or(-1.0),
                   1.0);
}

TEST(description, keeps_its_digits_after_a_huge_first_sample) {
  constexpr std::size_t count = 1'000'000;
  std::vector samples(count, 20e-9);
  samples.front() += 1.0;
  const description result = describe(samples);
  EXPECT_NEAR(result.mean, 1.02e-6, 1e-15);
  EXPECT_NEAR(result.stdev.value_or(-1.0), 1e-3, 1e-12);
}

TEST(description, quartiles_do_not_depend_on_order) {
  for (unsigned count = 1; count < 50; ++count) {
    std::vector<double> ranks;
    for (unsigned rank = 0; rank < count; ++rank) {
      ranks.push_back(rank);
    }
    std::shuffle(ranks.begin(), ranks.end(), std::mt19937{count});
    const description result = describe(ranks);
    EXPECT_DOUBLE_EQ(result.q1, 0.25 * (count - 1));
    EXPECT_DOUBLE_EQ(result.median, 0.5 * (count - 1));
    EXPECT_DOUBLE_EQ(result.q3, 0.75 * (count - 1));
  }
}

} // namespace
} // namespace nvbench::stats
