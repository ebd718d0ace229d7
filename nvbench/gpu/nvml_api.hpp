// The part of NVML's binary interface that is used. Many toolkits lack nvml.h, although the library
// comes with the driver. The test double checks all of this against the header where there is one.
#pragma once

namespace nvbench::gpu {
namespace nvml_api {

using status = int;
inline constexpr status success = 0;
inline constexpr status no_permission = 4;
inline constexpr status insufficient_size = 7;
/// Also stands for a function that an old driver lacks.
inline constexpr status function_not_found = 13;

inline constexpr int sm_clock = 1;
inline constexpr int memory_clock = 2;
inline constexpr int power_samples = 0;
inline constexpr int die_sensor = 0;
inline constexpr int slowdown_threshold = 1;
inline constexpr int operating_threshold = 3;
/// In place of a clock in MHz: the one that the device can hold within its rated power.
inline constexpr unsigned rated_clock = 0xffffff01;

using handle = struct opaque_device *;

struct process {
  unsigned pid;
  unsigned long long used_bytes;
  unsigned gpu_instance;
  unsigned compute_instance;
};

struct sample {
  unsigned long long taken_at;
  /// One member of a union of eight bytes.
  unsigned value;
};

// These are never defined: they only give `decltype` the types.
status nvmlInit_v2();
const char *nvmlErrorString(status);
status nvmlDeviceGetHandleByUUID(const char *, handle *);
status nvmlDeviceGetHandleByPciBusId_v2(const char *, handle *);
status nvmlDeviceGetClockInfo(handle, int clock, unsigned *mhz);
status nvmlDeviceGetMaxClockInfo(handle, int clock, unsigned *mhz);
status nvmlDeviceGetEnforcedPowerLimit(handle, unsigned *milliwatts);
status nvmlDeviceGetSamples(handle, int kind, unsigned long long after, int *value_type,
                            unsigned *count, sample *);
status nvmlDeviceGetTemperature(handle, int sensor, unsigned *celsius);
status nvmlDeviceGetTemperatureThreshold(handle, int threshold, unsigned *celsius);
status nvmlDeviceGetCurrentClocksEventReasons(handle, unsigned long long *);
status nvmlDeviceGetCurrentClocksThrottleReasons(handle, unsigned long long *);
status nvmlDeviceGetComputeRunningProcesses_v3(handle, unsigned *count, process *);
status nvmlDeviceGetGraphicsRunningProcesses_v3(handle, unsigned *count, process *);
status nvmlDeviceSetPersistenceMode(handle, int is_on);
status nvmlDeviceSetGpuLockedClocks(handle, unsigned least_mhz, unsigned most_mhz);
status nvmlDeviceResetGpuLockedClocks(handle);

} // namespace nvml_api

/// Why the clock is not at its highest: the bits of `machine_reading::clock_reasons`.
namespace clock_reason {
inline constexpr unsigned long long idle = 0x1;
inline constexpr unsigned long long clock_setting = 0x2;
inline constexpr unsigned long long power_cap = 0x4;
inline constexpr unsigned long long hardware_slowdown = 0x8;
inline constexpr unsigned long long sync_boost = 0x10;
inline constexpr unsigned long long software_thermal = 0x20;
inline constexpr unsigned long long hardware_thermal = 0x40;
inline constexpr unsigned long long power_brake = 0x80;
inline constexpr unsigned long long display_setting = 0x100;
} // namespace clock_reason

} // namespace nvbench::gpu
