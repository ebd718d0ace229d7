// Where the toolkit has a recent nvml.h, this compiles only if our own declarations agree with it.
#if __has_include(<nvml.h>)
#include <nvml.h>
#endif

#ifdef nvmlClocksEventReasonGpuIdle

#include <nvbench/gpu/nvml_api.hpp>

#include <cstddef>
#include <type_traits>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace {

namespace api = nvbench::gpu::nvml_api;
namespace reason = nvbench::gpu::clock_reason;

/// One of NVML's types, as we spell it.
template <typename T>
struct ours {
  using type = std::conditional_t<std::is_enum_v<T> && sizeof(T) == sizeof(int), int, T>;
};
template <>
struct ours<nvmlDevice_t> {
  using type = api::handle;
};
template <>
struct ours<nvmlDevice_t *> {
  using type = api::handle *;
};
template <>
struct ours<nvmlProcessInfo_t *> {
  using type = api::process *;
};
template <>
struct ours<nvmlValueType_t *> {
  using type = int *;
};
template <>
struct ours<nvmlSample_t *> {
  using type = api::sample *;
};
template <typename Result, typename... Arguments>
struct ours<Result(Arguments...)> {
  using type = typename ours<Result>::type(typename ours<Arguments>::type...);
};

#define SAME_TYPE(name)                                                                            \
  static_assert(std::is_same_v<ours<decltype(::name)>::type, decltype(api::name)>)
SAME_TYPE(nvmlInit_v2);
SAME_TYPE(nvmlErrorString);
SAME_TYPE(nvmlDeviceGetHandleByUUID);
SAME_TYPE(nvmlDeviceGetHandleByPciBusId_v2);
SAME_TYPE(nvmlDeviceGetClockInfo);
SAME_TYPE(nvmlDeviceGetMaxClockInfo);
SAME_TYPE(nvmlDeviceGetEnforcedPowerLimit);
SAME_TYPE(nvmlDeviceGetSamples);
SAME_TYPE(nvmlDeviceGetTemperature);
SAME_TYPE(nvmlDeviceGetTemperatureThreshold);
SAME_TYPE(nvmlDeviceGetCurrentClocksEventReasons);
SAME_TYPE(nvmlDeviceGetCurrentClocksThrottleReasons);
SAME_TYPE(nvmlDeviceGetComputeRunningProcesses_v3);
SAME_TYPE(nvmlDeviceGetGraphicsRunningProcesses_v3);
SAME_TYPE(nvmlDeviceSetPersistenceMode);
SAME_TYPE(nvmlDeviceSetGpuLockedClocks);
SAME_TYPE(nvmlDeviceResetGpuLockedClocks);

static_assert(sizeof(api::process) == sizeof(nvmlProcessInfo_t));
static_assert(offsetof(api::process, pid) == offsetof(nvmlProcessInfo_t, pid));
static_assert(sizeof(api::sample) == sizeof(nvmlSample_t));
static_assert(offsetof(api::sample, value) == offsetof(nvmlSample_t, sampleValue.uiVal));

static_assert(api::power_samples == NVML_TOTAL_POWER_SAMPLES);
static_assert(api::success == NVML_SUCCESS);
static_assert(api::no_permission == NVML_ERROR_NO_PERMISSION);
static_assert(api::insufficient_size == NVML_ERROR_INSUFFICIENT_SIZE);
static_assert(api::function_not_found == NVML_ERROR_FUNCTION_NOT_FOUND);
static_assert(api::sm_clock == NVML_CLOCK_SM);
static_assert(api::memory_clock == NVML_CLOCK_MEM);
static_assert(api::die_sensor == NVML_TEMPERATURE_GPU);
static_assert(api::slowdown_threshold == NVML_TEMPERATURE_THRESHOLD_SLOWDOWN);
static_assert(api::operating_threshold == NVML_TEMPERATURE_THRESHOLD_GPU_MAX);
static_assert(api::rated_clock == NVML_CLOCK_LIMIT_ID_TDP);
static_assert(NVML_FEATURE_DISABLED == 0 && NVML_FEATURE_ENABLED == 1);

static_assert(reason::idle == nvmlClocksEventReasonGpuIdle);
static_assert(reason::clock_setting == nvmlClocksEventReasonApplicationsClocksSetting);
static_assert(reason::power_cap == nvmlClocksEventReasonSwPowerCap);
static_assert(reason::hardware_slowdown == nvmlClocksThrottleReasonHwSlowdown);
static_assert(reason::sync_boost == nvmlClocksEventReasonSyncBoost);
static_assert(reason::software_thermal == nvmlClocksEventReasonSwThermalSlowdown);
static_assert(reason::hardware_thermal == nvmlClocksThrottleReasonHwThermalSlowdown);
static_assert(reason::power_brake == nvmlClocksThrottleReasonHwPowerBrakeSlowdown);
static_assert(reason::display_setting == nvmlClocksEventReasonDisplayClockSetting);

} // namespace

#endif
