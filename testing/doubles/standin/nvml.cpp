// A test double of libnvidia-ml.so.1. It knows only the stand-in runtime's devices. Their power is
// the stand-in's, and the other answers come from variables that start with NVML_DOUBLE_.
#include "power_meter.hpp"

#include <nvbench/gpu/nvml_api.hpp>

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>
#include <string>
#include <utility>

namespace api = nvbench::gpu::nvml_api;

namespace {

constexpr api::status not_supported = 3;
constexpr api::status not_found = 6;

std::string setting(const std::string &name, const std::string &otherwise = "") {
  const char *text = std::getenv(("NVML_DOUBLE_" + name).c_str());
  return text != nullptr ? text : otherwise;
}

/// Adds a line to the file LOG, and takes CALL_US microseconds.
void note_call(const std::string &line) {
  std::ofstream{setting("LOG"), std::ios::app} << line << '\n';
  usleep(static_cast<unsigned>(std::stoul(setting("CALL_US", "0"))));
}

api::handle handle_named(const char *name) {
  static std::set<std::string> names;
  return reinterpret_cast<api::handle>(const_cast<std::string *>(&*names.insert(name).first));
}

const std::string &name_of(api::handle device) { return *reinterpret_cast<std::string *>(device); }

/// An empty variable makes the query unsupported.
template <typename Number>
api::status answer(const std::string &name, const char *otherwise, api::handle device, Number *to) {
  note_call("get " + name + " " + name_of(device));
  const auto text = setting(name, otherwise);
  if (text.empty()) {
    return not_supported;
  }
  *to = static_cast<Number>(std::stoull(text, nullptr, 0));
  return api::success;
}

/// The variable lists process ids, or `self`.
api::status list(const std::string &name, const char *otherwise, api::handle device,
                 unsigned *count, api::process *found) {
  note_call("get " + name + " " + name_of(device));
  std::istringstream words{setting(name, otherwise)};
  if (words.str().empty()) {
    return not_supported;
  }
  const auto room = std::exchange(*count, 0);
  for (std::string word; words >> word; ++*count) {
    if (*count < room) {
      found[*count].pid = static_cast<unsigned>(word == "self" ? getpid() : std::stoi(word));
    }
  }
  return *count > room ? api::insufficient_size : api::success;
}

/// A UUID ends in the device's number, and a bus id holds 16 more than that.
standin::power_report power_of(api::handle device) {
  const auto &name = name_of(device);
  const bool is_bus_id = name.find(':') != std::string::npos;
  const int number = is_bus_id ? std::stoi(name.substr(5), nullptr, 16) - 16
                               : std::stoi(name.substr(name.size() - 2), nullptr, 16);
  standin::power_report report{};
  reinterpret_cast<decltype(&cudaStandinPower)>(dlsym(RTLD_DEFAULT, "cudaStandinPower"))(number,
                                                                                         &report);
  return report;
}

api::status change(const std::string &what, api::handle device) {
  note_call("set " + what + " " + name_of(device));
  return std::stoi(setting("CHANGE_STATUS", "0"));
}

} // namespace

extern "C" {

api::status nvmlInit_v2() {
  note_call("init");
  return std::stoi(setting("INIT_STATUS", "0"));
}

const char *nvmlErrorString(api::status status) {
  static std::string text;
  return (text = "error " + std::to_string(status)).c_str();
}

api::status nvmlDeviceGetHandleByUUID(const char *uuid, api::handle *device) {
  // The stand-in's UUIDs start with the bytes of "stand-in".
  if (std::string{uuid}.rfind(setting("KIND", "GPU") + "-7374616e-642d-696e-", 0) != 0) {
    return not_found;
  }
  *device = handle_named(uuid);
  return api::success;
}

api::status nvmlDeviceGetHandleByPciBusId_v2(const char *bus_id, api::handle *device) {
  *device = handle_named(bus_id);
  return api::success;
}

api::status nvmlDeviceGetClockInfo(api::handle device, int clock, unsigned *mhz) {
  return clock == api::sm_clock ? answer("SM_MHZ", "1980", device, mhz)
                                : answer("MEMORY_MHZ", "2619", device, mhz);
}

api::status nvmlDeviceGetMaxClockInfo(api::handle device, int, unsigned *mhz) {
  return answer("MAX_MHZ", "1980", device, mhz);
}

api::status nvmlDeviceGetEnforcedPowerLimit(api::handle device, unsigned *milliwatts) {
  return answer("MILLIWATTS", std::to_string(power_of(device).limit_milliwatts).c_str(), device,
                milliwatts);
}

/// Only every SAMPLE_STRIDE-th sample is given; 0 makes the query unsupported.
api::status nvmlDeviceGetSamples(api::handle device, int, unsigned long long after, int *value_type,
                                 unsigned *count, api::sample *found) {
  const auto stride = std::stoull(setting("SAMPLE_STRIDE", "1"));
  if (stride == 0) {
    return not_supported;
  }
  *value_type = 1;
  const auto room = std::exchange(*count, 0);
  for (const auto &each : power_of(device).samples) {
    const auto number = each.taken_at / standin::power_period_us - 1;
    if (each.taken_at > after && number % stride == 0 && *count < room) {
      found[(*count)++] = {each.taken_at, each.milliwatts};
    }
  }
  return *count != 0 ? api::success : not_found;
}

api::status nvmlDeviceGetTemperature(api::handle device, int, unsigned *celsius) {
  return answer("CELSIUS", "41", device, celsius);
}

api::status nvmlDeviceGetTemperatureThreshold(api::handle device, int kind, unsigned *celsius) {
  return kind == api::slowdown_threshold ? answer("SLOWDOWN_CELSIUS", "89", device, celsius)
                                         : answer("OPERATING_CELSIUS", "87", device, celsius);
}

// Only the older name is exported, as by an old driver.
api::status nvmlDeviceGetCurrentClocksThrottleReasons(api::handle device,
                                                      unsigned long long *bits) {
  return answer("REASONS", "0", device, bits);
}

api::status nvmlDeviceGetComputeRunningProcesses_v3(api::handle device, unsigned *count,
                                                    api::process *found) {
  return list("COMPUTE", "self", device, count, found);
}

api::status nvmlDeviceGetGraphicsRunningProcesses_v3(api::handle device, unsigned *count,
                                                     api::process *found) {
  return list("GRAPHICS", " ", device, count, found);
}

api::status nvmlDeviceSetPersistenceMode(api::handle device, int is_on) {
  return change("persistence " + std::to_string(is_on), device);
}

api::status nvmlDeviceSetGpuLockedClocks(api::handle device, unsigned least, unsigned most) {
  return change("lock " + std::to_string(least) + " " + std::to_string(most), device);
}

api::status nvmlDeviceResetGpuLockedClocks(api::handle device) { return change("unlock", device); }

} // extern "C"
