#include <nvbench/measure/machine_state.hpp>

#include <nvbench/support/stopwatch.hpp>

#include <fmt/ranges.h>

#include <unistd.h>

#include <algorithm>
#include <map>

namespace nvbench::measure {
namespace {

namespace clock_reason = gpu::clock_reason;

/// States share a reading until it is this many times older than it took to make.
constexpr double reading_lifetime_per_cost = 100;
/// One stalled call must not leave the rest of the run with an old reading.
constexpr double longest_reading_lifetime = 2;
/// A cap leaves the clock a step or two down for a while after its cause has ended.
constexpr double noticeably_lower = 0.98;
constexpr unsigned heat_margin_celsius = 3;

struct device_monitor {
  explicit device_monitor(const device_info &watched) {
    try {
      device.emplace(watched);
    } catch (const std::runtime_error &error) {
      obstacle = error.what();
    }
  }

  /// Returns the age of `latest` in seconds, which is 0 if this call has read it.
  double refresh() {
    if (const double age = since_reading.seconds(); age < lifetime) {
      return age;
    }
    const support::stopwatch cost;
    latest = device->read();
    lifetime = std::min(reading_lifetime_per_cost * cost.seconds(), longest_reading_lifetime);
    since_reading.restart();
    return 0;
  }

  std::optional<gpu::nvml_device> device;
  std::string obstacle;
  gpu::machine_reading latest;
  support::stopwatch since_reading;
  double lifetime = 0;
};

device_monitor &monitor_of(const device_info &device) {
  static auto &monitors = *new std::map<int, device_monitor>;
  return monitors.try_emplace(device.get_id(), device).first->second;
}

std::string reason_names(unsigned long long bits) {
  constexpr std::array<std::pair<unsigned long long, std::string_view>, 9> known{
      {{clock_reason::idle, "idle"},
       {clock_reason::clock_setting, "clock_setting"},
       {clock_reason::power_cap, "power_cap"},
       {clock_reason::hardware_slowdown, "hardware_slowdown"},
       {clock_reason::sync_boost, "sync_boost"},
       {clock_reason::software_thermal, "software_thermal"},
       {clock_reason::hardware_thermal, "hardware_thermal"},
       {clock_reason::power_brake, "power_brake"},
       {clock_reason::display_setting, "display_setting"}}};
  std::vector<std::string> names;
  for (const auto &[bit, name] : known) {
    if ((bits & bit) != 0) {
      names.emplace_back(name);
      bits &= ~bit;
    }
  }
  if (bits != 0) {
    names.push_back(fmt::format("{:#x}", bits));
  }
  return names.empty() ? "none" : fmt::to_string(fmt::join(names, ","));
}

std::size_t count_others(const std::vector<unsigned> &process_ids) {
  const auto own =
      std::count(process_ids.begin(), process_ids.end(), static_cast<unsigned>(getpid()));
  return process_ids.size() - static_cast<std::size_t>(own);
}

/// This process is on the device, so it is one of those listed, even if a container gives it
/// another id. An empty list only shows that the driver hides them.
std::optional<std::size_t> other_compute_processes(const gpu::machine_reading &now) {
  if (!now.compute_processes || now.compute_processes->empty()) {
    return std::nullopt;
  }
  return std::min(count_others(*now.compute_processes), now.compute_processes->size() - 1);
}

void add_machine_summaries(model::state_record &record, const gpu::machine_reading &now,
                           double age) {
  const auto add = [&](const char *tag, const char *name, const char *description,
                       model::value figure, std::optional<std::string> hint = std::nullopt) {
    record.summaries.push_back({model::intern({std::string{"nv/machine/"} + tag, name, description,
                                               std::move(hint), "Hidden by default."}),
                                std::move(figure),
                                {}});
  };
  if (now.sm_mhz) {
    add("sm_clock_rate", "SM Clock", "SM clock by NVML", *now.sm_mhz * 1e6, "frequency");
  }
  if (now.memory_mhz) {
    add("memory_clock_rate", "Memory Clock", "Memory clock", *now.memory_mhz * 1e6, "frequency");
  }
  if (now.power_limit_milliwatts) {
    add("power_limit", "Power Limit", "Enforced limit in watts", *now.power_limit_milliwatts / 1e3);
  }
  if (now.celsius) {
    add("temperature", "Temperature", "Of the GPU, in Celsius", std::int64_t{*now.celsius});
  }
  if (now.clock_reasons) {
    add("throttle_reasons", "Throttle Reasons", "What held the clock down",
        reason_names(*now.clock_reasons));
  }
  if (const auto others = other_compute_processes(now)) {
    add("other_processes", "Other Processes", "Other compute processes on the GPU",
        static_cast<std::int64_t>(*others));
  }
  if (now.graphics_processes) {
    add("graphics_processes", "Graphics Processes", "Other graphics processes on the GPU",
        static_cast<std::int64_t>(count_others(*now.graphics_processes)));
  }
  add("age", "Reading Age", "Time from the machine's reading to the end of the timing", age,
      "duration");
}

void add_machine_doubts(detail::state_data &data, const gpu::machine_reading &now, bool is_fresh) {
  if (const auto others = other_compute_processes(now).value_or(0); others != 0) {
    data.warn(model::warning_of::other_processes,
              fmt::format("{} other {} on the GPU, and any work there adds to these times. "
                          "nvidia-smi lists processes.",
                          others, others == 1 ? "process was" : "processes were"));
  }

  const auto reasons = now.clock_reasons.value_or(0);
  const auto slowdowns =
      reasons & (clock_reason::hardware_slowdown | clock_reason::power_brake |
                 clock_reason::software_thermal | clock_reason::hardware_thermal);
  if (slowdowns != 0) {
    data.warn(
        model::warning_of::slowdown,
        fmt::format("The GPU was slowing itself down ({}). Check its cooling and power supply.",
                    reason_names(slowdowns)));
  } else if (now.celsius && now.slowdown_celsius &&
             *now.celsius + heat_margin_celsius >= *now.slowdown_celsius) {
    data.warn(model::warning_of::hot_gpu,
              fmt::format("The GPU was at {} C, and slows down from {} C. Check its cooling.",
                          *now.celsius, *now.slowdown_celsius));
  }

  // A cap that only limits the boost is normal, and an earlier state's cap came from its own work.
  const auto default_mhz = data.device->get_sm_default_clock_rate() / 1'000'000;
  if (is_fresh && (reasons & clock_reason::power_cap) != 0 && now.sm_mhz &&
      *now.sm_mhz < noticeably_lower * static_cast<double>(default_mhz)) {
    data.warn(
        model::warning_of::power_limit,
        fmt::format("The power limit held the SM clock at {} MHz, under its default of {} MHz, so "
                    "these times depend on the load. Locking a lower clock steadies them.",
                    *now.sm_mhz, default_mhz));
  }
}

} // namespace

const gpu::nvml_device *nvml_of(const device_info &device) {
  const auto &found = monitor_of(device).device;
  return found ? &*found : nullptr;
}

const std::string &machine_state_obstacle(const device_info &device) {
  return monitor_of(device).obstacle;
}

void record_machine_state(detail::state_data &data) {
  if (auto &monitor = monitor_of(*data.device); monitor.device) {
    const double age = monitor.refresh();
    add_machine_summaries(data.record, monitor.latest, age);
    add_machine_doubts(data, monitor.latest, age == 0);
  }
}

} // namespace nvbench::measure
