#include <nvbench/measure/cpu_only.hpp>

#include <nvbench/measure/sampler.hpp>
#include <nvbench/measure/stopwatch.hpp>
#include <nvbench/measure/summaries.hpp>
#include <nvbench/measure/warm_up.hpp>
#include <nvbench/model/access.hpp>

#include <limits>

namespace nvbench::measure {
namespace {

class host_timer final : public checked_timer {
  void begin_region() override { m_watch.restart(); }
  double end_region() override { return m_watch.seconds(); }

  stopwatch m_watch;
};

class host_source final : public block_source {
public:
  explicit host_source(user_launcher &launcher) : m_launcher{launcher} {}

  double timed_call() { return m_launcher.call_timed(m_timer); }

  [[nodiscard]] double most_host_seconds() const override {
    return std::numeric_limits<double>::infinity();
  }

  void take(std::size_t wanted, block &taken) override {
    const stopwatch wall;
    // Reading the clock once more would be a third of what a short call costs.
    const bool has_untimed_part = m_launcher.has(detail::exec_flag::timer);
    double spent = 0;
    do {
      taken.seconds.push_back(timed_call());
      spent = has_untimed_part ? wall.seconds() : spent + taken.seconds.back();
    } while (taken.seconds.size() < wanted && spent < block_seconds);
  }

private:
  user_launcher &m_launcher;
  host_timer m_timer;
};

} // namespace

void measure_cpu_only(state &current, user_launcher &launcher) {
  const stopwatch wall;
  host_source source{launcher};
  if (warm_up(current, [&] { return source.timed_call(); })) {
    auto taken = sample(source, rules_for(current));
    taken.record.kind = model::measurement_kind::cpu_only;
    taken.record.wall_seconds = wall.seconds();
    summarize(std::move(taken), detail::access::data(current));
  }
}

} // namespace nvbench::measure
