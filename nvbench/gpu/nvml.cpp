#include <nvbench/gpu/nvml.hpp>

#include <nvbench/gpu/runtime.hpp>
#include <nvbench/gpu/shared_library.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#define NVBENCH_NVML(name) find_in_nvml<decltype(nvml_api::name)>(#name)

namespace nvbench::gpu {
namespace {

const shared_library &nvml_library() {
#ifdef NVBENCH_HAS_NVML
  static const auto &library = *new shared_library{{"libnvidia-ml.so.1"}};
  return library;
#else
  throw std::runtime_error{"this build was made without NVML"};
#endif
}

template <typename Function>
auto find_in_nvml(const char *name) {
  return [function = nvml_library().find<Function>(name)](auto... arguments) {
    return function != nullptr ? function(arguments...) : nvml_api::function_not_found;
  };
}

void check_nvml(nvml_api::status status, std::string_view failure = "NVML refused") {
  if (status != nvml_api::success) {
    const auto describe_status =
        nvml_library().get<decltype(nvml_api::nvmlErrorString)>("nvmlErrorString");
    throw std::runtime_error{fmt::format("{} ({})", failure, describe_status(status))};
  }
}

void check_change(nvml_api::status status) {
  check_nvml(status, status == nvml_api::no_permission ? "only root may do that" : "NVML refused");
}

template <typename Number, typename Query, typename... Arguments>
std::optional<Number> ask_nvml(const Query &query, Arguments... arguments) {
  Number answer{};
  return query(arguments..., &answer) == nvml_api::success ? std::optional{answer} : std::nullopt;
}

template <typename Query>
std::optional<std::vector<unsigned>> list_processes(const Query &query, nvml_api::handle device) {
  std::vector<nvml_api::process> found(16);
  auto count = static_cast<unsigned>(found.size());
  auto status = query(device, &count, found.data());
  if (status == nvml_api::insufficient_size) {
    // More may start between the two calls.
    count *= 2;
    found.resize(count);
    status = query(device, &count, found.data());
  }
  if (status != nvml_api::success) {
    return std::nullopt;
  }
  std::vector<unsigned> ids(count);
  std::transform(found.begin(), found.begin() + count, ids.begin(),
                 [](const auto &each) { return each.pid; });
  return ids;
}

std::optional<unsigned> slowdown_celsius(nvml_api::handle board) {
  // Recent devices state their limits as margins, which must not be taken for temperatures.
  constexpr unsigned least_plausible = 50;
  constexpr unsigned most_plausible = 150;
  std::optional<unsigned> least;
  for (const int kind : {nvml_api::slowdown_threshold, nvml_api::operating_threshold}) {
    const auto limit =
        ask_nvml<unsigned>(NVBENCH_NVML(nvmlDeviceGetTemperatureThreshold), board, kind);
    if (limit >= least_plausible && limit <= least.value_or(most_plausible)) {
      least = limit;
    }
  }
  return least;
}

} // namespace

nvml_device::nvml_device(const device_info &device) {
  // It is never shut down: the process's end does that.
  static const auto started = NVBENCH_NVML(nvmlInit_v2)();
  check_nvml(started, "NVML could not start");

  const auto find_by_uuid = NVBENCH_NVML(nvmlDeviceGetHandleByUUID);
  auto uuid = uuid_of(device.get_cuda_device_prop());
  const auto status = find_by_uuid(uuid.c_str(), &m_device);
  if (status == nvml_api::success) {
    m_board = m_device;
  } else if (find_by_uuid(uuid.replace(0, 3, "MIG").c_str(), &m_device) == nvml_api::success) {
    const auto bus_id = pci_bus_id_of(device.get_cuda_device_prop());
    check_nvml(NVBENCH_NVML(nvmlDeviceGetHandleByPciBusId_v2)(bus_id.c_str(), &m_board));
  } else {
    check_nvml(status, "NVML does not know the device");
  }
}

machine_reading nvml_device::read() const {
  machine_reading now;
  // These change within milliseconds of the last launch, so they come first.
  now.clock_reasons =
      ask_nvml<unsigned long long>(NVBENCH_NVML(nvmlDeviceGetCurrentClocksEventReasons), m_board);
  if (!now.clock_reasons) {
    // The older drivers' name for it.
    now.clock_reasons = ask_nvml<unsigned long long>(
        NVBENCH_NVML(nvmlDeviceGetCurrentClocksThrottleReasons), m_board);
  }
  const auto get_clock = NVBENCH_NVML(nvmlDeviceGetClockInfo);
  now.sm_mhz = ask_nvml<unsigned>(get_clock, m_board, nvml_api::sm_clock);
  now.memory_mhz = ask_nvml<unsigned>(get_clock, m_board, nvml_api::memory_clock);
  now.celsius =
      ask_nvml<unsigned>(NVBENCH_NVML(nvmlDeviceGetTemperature), m_board, nvml_api::die_sensor);
  now.slowdown_celsius = slowdown_celsius(m_board);
  now.power_limit_milliwatts =
      ask_nvml<unsigned>(NVBENCH_NVML(nvmlDeviceGetEnforcedPowerLimit), m_board);
  now.compute_processes =
      list_processes(NVBENCH_NVML(nvmlDeviceGetComputeRunningProcesses_v3), m_device);
  now.graphics_processes =
      list_processes(NVBENCH_NVML(nvmlDeviceGetGraphicsRunningProcesses_v3), m_device);
  return now;
}

std::vector<power_sample> nvml_device::power_after(unsigned long long taken_at) const {
  std::vector<nvml_api::sample> found(1024); // The driver keeps 120.
  auto count = static_cast<unsigned>(found.size());
  int value_type = 0;
  const auto limit = ask_nvml<unsigned>(NVBENCH_NVML(nvmlDeviceGetEnforcedPowerLimit), m_board);
  if (limit.value_or(0) == 0 ||
      NVBENCH_NVML(nvmlDeviceGetSamples)(m_board, nvml_api::power_samples, taken_at, &value_type,
                                         &count, found.data()) != nvml_api::success) {
    return {};
  }
  std::vector<power_sample> samples;
  for (unsigned i = 0; i < count; ++i) {
    samples.push_back({found[i].taken_at, static_cast<double>(found[i].value) / *limit});
  }
  std::sort(samples.begin(), samples.end(),
            [](const auto &a, const auto &b) { return a.taken_at < b.taken_at; });
  return samples;
}

nvml_api::handle nvml_device::whole_board() const {
  if (m_device != m_board) {
    throw std::runtime_error{"it is a MIG instance, and the setting would reach the whole GPU"};
  }
  return m_board;
}

void nvml_device::set_persistence(bool is_on) const {
  check_change(NVBENCH_NVML(nvmlDeviceSetPersistenceMode)(whole_board(), is_on ? 1 : 0));
}

void nvml_device::lock_clock_to_base() const {
  check_change(NVBENCH_NVML(nvmlDeviceSetGpuLockedClocks)(whole_board(), nvml_api::rated_clock,
                                                          nvml_api::rated_clock));
}

unsigned nvml_device::maximum_clock_mhz() const {
  unsigned mhz = 0;
  check_nvml(NVBENCH_NVML(nvmlDeviceGetMaxClockInfo)(m_board, nvml_api::sm_clock, &mhz));
  return mhz;
}

unsigned nvml_device::lock_clock_to_maximum() const {
  const unsigned mhz = maximum_clock_mhz();
  check_change(NVBENCH_NVML(nvmlDeviceSetGpuLockedClocks)(whole_board(), mhz, mhz));
  return mhz;
}

void nvml_device::unlock_clock() const {
  check_change(NVBENCH_NVML(nvmlDeviceResetGpuLockedClocks)(whole_board()));
}

} // namespace nvbench::gpu

#undef NVBENCH_NVML
