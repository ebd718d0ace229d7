#include <nvbench/measure/time_share.hpp>

#include <nvbench/measure/stopwatch.hpp>

#include <algorithm>

namespace nvbench::measure {
namespace {

struct running_share {
  time_share whole;
  stopwatch age{};
  int series_left = 1;
};

std::optional<running_share> share_of_state;

} // namespace

void set_time_share(std::optional<time_share> share) {
  share_of_state = share ? std::optional{running_share{*share}} : std::nullopt;
}

bool has_time_share() { return share_of_state.has_value(); }

void divide_time_share(int series_count) {
  if (share_of_state) {
    share_of_state->series_left = series_count;
  }
}

std::optional<time_share> take_time_share() {
  if (!share_of_state) {
    return std::nullopt;
  }
  auto &[whole, age, series_left] = *share_of_state;
  const double parts = std::max(series_left--, 1);
  return time_share{(whole.limit - age.seconds()) / parts, (whole.spare - age.seconds()) / parts};
}

} // namespace nvbench::measure
