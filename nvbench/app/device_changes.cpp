#include <nvbench/app/device_changes.hpp>

#include <nvbench/cli/refusal.hpp>
#include <nvbench/device_manager.cuh>
#include <nvbench/gpu/nvml.hpp>
#include <nvbench/run/system.hpp>

#include <cstdio>

namespace nvbench::app {
namespace {

using cli::device_setting;

std::vector<device_info> devices_to_change(const cli::device_change &change) {
  const auto &manager = device_manager::get();
  if (manager.get_devices().empty()) {
    cli::refuse("There is no device to change: {}", manager.get_absence_reason());
  }
  if (!change.devices || change.devices->empty()) {
    return manager.get_devices();
  }
  return {change.devices->begin(), change.devices->end()};
}

/// Returns what is now so.
std::string apply_setting(device_setting setting, const gpu::nvml_device &device) {
  switch (setting) {
  case device_setting::persistence_off:
    device.set_persistence(false);
    return "persistence mode is off";
  case device_setting::persistence_on:
    device.set_persistence(true);
    return "persistence mode is on";
  case device_setting::base_clock:
    device.lock_clock_to_base();
    return "the clock is locked to its base rate";
  case device_setting::maximum_clock:
    return fmt::format("the clock is locked to {} MHz", device.lock_clock_to_maximum());
  case device_setting::unlocked_clock: break;
  }
  device.unlock_clock();
  return "the clock is unlocked";
}

} // namespace

void change_devices(const std::vector<cli::device_change> &changes) {
  // A wrong id must stop the command before its first change.
  std::vector<std::pair<device_setting, device_info>> steps;
  for (const auto &change : changes) {
    for (const auto &device : devices_to_change(change)) {
      steps.emplace_back(change.setting, device);
    }
  }
  for (const auto &[setting, device] : steps) {
    std::string outcome;
    try {
      // Turning persistence off can end a handle's life, so each step finds its own.
      outcome = apply_setting(setting, gpu::nvml_device{device});
    } catch (const std::runtime_error &error) {
      cli::refuse("Device {} could not be changed: {}", device.get_id(), error.what());
    }
    std::fflush(stdout);
    run::write_all(run::real_stdout(), fmt::format("Device {} ({}): {}.\n", device.get_id(),
                                                   device.get_name(), outcome));
  }
}

} // namespace nvbench::app
