#include <nvbench/stats/student_t.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <stdexcept>

namespace nvbench::stats {
namespace {

TEST(student_t, quantiles_match_known_values) {
  EXPECT_NEAR(student_t_quantile(0.975, 1.0), 12.706205, 1e-6);
  EXPECT_NEAR(student_t_quantile(0.975, 2.0), 4.302653, 1e-6);
  EXPECT_NEAR(student_t_quantile(0.975, 10.0), 2.228139, 1e-6);
  EXPECT_NEAR(student_t_quantile(0.005, 30.0), -2.749996, 1e-6);
  EXPECT_NEAR(student_t_quantile(0.975, HUGE_VAL), 1.959964, 1e-6);
  EXPECT_EQ(student_t_quantile(0.5, 7.0), 0.0);
}

TEST(student_t, cdf_matches_the_closed_form_for_two_degrees) {
  for (const double t : {-300.0, -2.0, -0.1, 0.0, 1e-9, 1.0, 8.0}) {
    EXPECT_NEAR(student_t_cdf(t, 2.0), 0.5 + t / (2.0 * std::sqrt(2.0 + t * t)), 1e-12);
  }
  EXPECT_EQ(student_t_cdf(-HUGE_VAL, 2.0), 0.0);
  EXPECT_EQ(student_t_cdf(HUGE_VAL, 2.0), 1.0);
}

TEST(student_t, quantile_inverts_cdf) {
  for (const double freedom : {0.5, 2.7, 85.0, 1e4}) {
    for (const double probability : {1e-9, 0.025, 0.4, 0.9, 0.9999}) {
      const double t = student_t_quantile(probability, freedom);
      EXPECT_NEAR(student_t_cdf(t, freedom) / probability, 1.0, 1e-8);
    }
  }
}

TEST(student_t, refuses_arguments_outside_its_domain) {
  EXPECT_THROW((void)student_t_quantile(0.0, 5.0), std::invalid_argument);
  EXPECT_THROW((void)student_t_quantile(1.0, 5.0), std::invalid_argument);
  EXPECT_THROW((void)student_t_quantile(0.9, 0.0), std::invalid_argument);
  EXPECT_THROW((void)student_t_cdf(1.0, std::nan("")), std::invalid_argument);
}

} // namespace
} // namespace nvbench::stats
