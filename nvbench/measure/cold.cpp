#include <nvbench/measure/cold.hpp>

#include <nvbench/measure/floor.hpp>
#include <nvbench/measure/isolated_timer.hpp>
#include <nvbench/measure/summaries.hpp>
#include <nvbench/measure/warm_up.hpp>
#include <nvbench/model/access.hpp>

#include <algorithm>
#include <limits>

namespace nvbench::measure {
namespace {

/// Each sample has a gate and a wait of its own. Queueing many behind one gate would save little,
/// and the device then fetches later commands while it is timed: on an H100 that adds 1 us.
class cold_source final : public block_source {
public:
  explicit cold_source(gpu_bench &bench) : m_bench{bench}, m_timer{bench} {}

  double warm_up_launch() { return m_timer.warm_up().device_seconds; }

  [[nodiscard]] double least_launcher_seconds() const { return m_launcher_seconds; }

  [[nodiscard]] double most_host_seconds() const override {
    return m_bench.is_gated() ? 0 : unknown_host_seconds;
  }

  void take(std::size_t wanted, block &taken) override {
    const stopwatch wall;
    do {
      const auto reading = take_one();
      taken.seconds.push_back(reading.device_seconds);
      taken.host_seconds.push_back(reading.host_seconds);
      m_launcher_seconds = std::min(m_launcher_seconds, reading.launcher_seconds);
    } while (taken.seconds.size() < wanted && wall.seconds() < block_seconds);
    // A single run launches nothing but the flush and the user's work.
    if (!m_bench.is_single_run()) {
      taken.clock_hz = m_bench.finish_block();
    }
  }

private:
  isolated_timer::reading take_one() {
    for (bool is_retry = false;; is_retry = true) {
      const auto reading = m_timer.take_sample();
      if (!reading.has_stalled) {
        return reading;
      }
      m_bench.note_stall(reading.launcher_seconds, is_retry);
    }
  }

  gpu_bench &m_bench;
  isolated_timer m_timer;
  double m_launcher_seconds = std::numeric_limits<double>::infinity();
};

} // namespace

void measure_cold(state &current, gpu_bench &bench) {
  const stopwatch wall;
  cold_source source{bench};
  if (!warm_up(current, [&] { return source.warm_up_launch(); })) {
    return;
  }
  if (!current.get_run_once()) {
    bench.warm_clock();
  }
  auto taken = bench.sample_device(source, rules_for(current));
  taken.record.kind = model::measurement_kind::cold;
  taken.record.cache = bench.chosen.cache;
  taken.record.wall_seconds = wall.seconds();

  auto &data = detail::access::data(current);
  const auto &record = summarize(std::move(taken), data);
  if (timed_nothing(bench, record.mean)) {
    data.warn(nothing_ran_warning);
  } else if (!current.get_run_once()) {
    add_floor(data, bench, record);
    if (record.is_gated) {
      add_launch_estimate(data, bench, source.least_launcher_seconds(), record.mean);
    }
  }
}

} // namespace nvbench::measure
