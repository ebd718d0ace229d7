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

/// `CPU Time` comes from samples taken singly: the first few, and then one every so often.
constexpr std::size_t leading_singles = 8;
constexpr std::size_t samples_between_singles = 128;

/// From this length on a wait costs under 2% of a sample, so each is taken singly.
constexpr double long_sample_seconds = 0.002;

/// Four entries a sample fill a quarter of a launch queue.
constexpr std::size_t max_block_samples = 64;
/// Queueing takes the host 2 us an entry or more, so this bounds what a block's launchers queue.
constexpr double max_block_launcher_seconds = 0.001;
constexpr double max_block_device_seconds = 0.05;

std::size_t times_that_fit(double each, double budget) {
  return each * max_block_samples <= budget ? max_block_samples
                                            : static_cast<std::size_t>(budget / each);
}

class cold_source final : public block_source {
public:
  explicit cold_source(gpu_bench &bench) : m_bench{bench}, m_timer{bench} {}

  double warm_up_launch() { return m_timer.warm_up().device_seconds; }
  [[nodiscard]] std::size_t largest_block() const {
    return m_bench.is_gated() ? m_largest_block : 1;
  }

  void take(std::size_t wanted, block &taken) override {
    while (taken.seconds.empty()) {
      if (m_singles < leading_singles) {
        take_singly(std::min(wanted, leading_singles - m_singles), taken);
      } else if (const auto room = block_room(); room < 2) {
        take_singly(wanted, taken);
      } else if (m_queued_since_single >= samples_between_singles) {
        take_singly(1, taken);
      } else {
        take_queued(std::min(wanted, room), taken);
      }
    }
    m_sample_seconds = taken.seconds.back();
  }

private:
  [[nodiscard]] std::size_t block_room() const {
    if (!m_bench.is_gated() || m_bench.launcher.has(detail::exec_flag::timer) ||
        m_bench.uses_persisting_l2() || m_sample_seconds >= long_sample_seconds) {
      return 1;
    }
    return std::min({m_stall_limit, 4 * m_largest_block,
                     times_that_fit(m_launcher_seconds, max_block_launcher_seconds),
                     times_that_fit(m_sample_seconds, max_block_device_seconds)});
  }

  isolated_timer::reading take_one() {
    for (bool is_retry = false;; is_retry = true) {
      const auto reading = m_timer.take_sample();
      if (!reading.has_stalled) {
        return reading;
      }
      m_bench.note_stall(reading.launcher_seconds, is_retry);
    }
  }

  void take_singly(std::size_t wanted, block &taken) {
    const stopwatch wall;
    do {
      const auto reading = take_one();
      taken.seconds.push_back(reading.device_seconds);
      taken.host_seconds.push_back(reading.host_seconds);
      m_launcher_seconds = std::min(m_launcher_seconds, reading.launcher_seconds);
    } while (taken.seconds.size() < wanted && wall.seconds() < single_block_seconds);
    m_singles += taken.seconds.size();
    m_queued_since_single = 0;
    // A single run launches nothing but the flush and the user's work.
    if (!m_bench.chosen.run_once && !m_bench.chosen.profile) {
      taken.clock_hz = m_bench.finish_block();
    }
  }

  /// Leaves `taken` empty if the block stalled.
  void take_queued(std::size_t count, block &taken) {
    auto &rig = m_bench.rig;
    rig.timer(count - 1);
    m_bench.release_persisting_lines();
    m_bench.close_gate();
    for (std::size_t i = 0; i < count; ++i) {
      m_bench.flush();
      rig.timer(i).start(m_bench.stream);
      m_bench.launcher.call(m_timer);
      rig.timer(i).stop(m_bench.stream);
      gpu::device_rig::note_progress();
    }
    taken.clock_hz = m_bench.finish_block();
    check_launches(m_bench.launcher);

    if (rig.gate_stalled()) {
      m_stall_limit = count / 2;
      return;
    }
    for (std::size_t i = 0; i < count; ++i) {
      taken.seconds.push_back(rig.timer(i).get_duration());
    }
    m_queued_since_single += count;
    m_largest_block = std::max(m_largest_block, count);
  }

  gpu_bench &m_bench;
  isolated_timer m_timer;
  std::size_t m_singles = 0;
  std::size_t m_queued_since_single = 0;
  std::size_t m_largest_block = 1;
  std::size_t m_stall_limit = max_block_samples;
  double m_sample_seconds = 0;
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
  taken.record.largest_block = source.largest_block();
  taken.record.wall_seconds = wall.seconds();

  auto &data = detail::access::data(current);
  const auto &record = summarize(std::move(taken), data);
  if (timed_nothing(bench, record.mean)) {
    data.warn("Nothing seems to have run on the timed stream. Launch on launch.get_stream(), or "
              "give your own stream to state.set_cuda_stream.");
  } else if (!current.get_run_once()) {
    add_floor(data, bench, record);
  }
}

} // namespace nvbench::measure
