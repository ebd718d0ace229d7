#include <nvbench/model/visits.hpp>

#include <gtest/gtest.h>

namespace {

using namespace nvbench::model;

/// A reader refuses clocks that leave samples out.
TEST(visits, a_visit_with_no_clock_leaves_the_pooled_samples_none) {
  for (const std::uint32_t too_short : {0U, 1U, 2U, 3U}) {
    visit_history visits;
    for (std::uint32_t process = 0; process < 3; ++process) {
      auto &taken =
          visits.emplace_back(finished_visit{process, {}}).record.measurements.emplace_back();
      taken.kind = measurement_kind::cpu_only;
      taken.samples.assign(10, 1e-6F);
      taken.clocks.resize(process == too_short ? 0 : 1, {10, 3e9});
    }
    EXPECT_EQ(pool_visits(visits).measurements.front().clocks.size(), too_short < 3 ? 0U : 3U);
  }
}

} // namespace
