// Device management and profiler control.
#include "hardware.hpp"
#include "nvcc_abi.hpp"
#include "process.hpp"

#include <cstdio>
#include <string_view>

using namespace standin;

namespace {

std::size_t &limit_of(runtime &model, cudaLimit limit) {
  auto &limits = model.current_context().limits;
  require(limits.count(limit) != 0, cudaErrorUnsupportedLimit);
  return limits[limit];
}

} // namespace

cudaError_t cudaStandinObserve(observer_function *function) {
  const std::lock_guard lock(the_runtime().mutex);
  observer = function;
  return cudaSuccess;
}

cudaError_t cudaStandinPower(int device, power_report *report) {
  const std::lock_guard lock(the_runtime().mutex);
  *report = the_runtime().load.report_power(device);
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
  if (count != nullptr) {
    *count = 0;
  }
  return api_call([&](runtime &model) { pointee(count) = model.options.devices; });
}

cudaError_t cudaGetDevice(int *device) {
  return api_call([&](runtime &) { pointee(device) = this_thread.device; });
}

cudaError_t cudaSetDevice(int device) {
  return api_call([&](runtime &model) {
    model.check_device(device);
    this_thread.device = device;
    model.activate(device);
  });
}

cudaError_t cudaInitDevice(int device, unsigned /*device_flags*/, unsigned /*flags*/) {
  return api_call([&](runtime &model) {
    model.check_device(device);
    model.activate(device);
  });
}

// CUDA 12's header renames this to cudaGetDeviceProperties_v2.
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
  return api_call([&](runtime &model) {
    model.check_device(device);
    pointee(properties) = hardware::properties(device);
  });
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
  return api_call([&](runtime &model) {
    model.check_device(device);
    pointee(value) = hardware::attribute(device, attribute);
  });
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int length, int device) {
  return api_call([&](runtime &model) {
    model.check_device(device);
    require(text != nullptr && length > 0);
    std::snprintf(text, static_cast<std::size_t>(length), "0000:%02X:00.0",
                  static_cast<unsigned>(hardware::properties(device).pciBusID));
  });
}

cudaError_t cudaDeviceCanAccessPeer(int *can_access, int device, int peer) {
  return api_call([&](runtime &model) {
    model.check_device(device);
    model.check_device(peer);
    pointee(can_access) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
  return api_call([&](runtime &model) {
    model.check_device(peer);
    throw failure{cudaErrorPeerAccessUnsupported};
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api_call([&](runtime &model) {
    require((flags & ~unsigned{cudaDeviceMask}) == 0);
    model.current_context().flags = flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  return api_call([&](runtime &model) { pointee(flags) = model.current_context().flags; });
}

cudaError_t cudaDeviceGetLimit(std::size_t *value, cudaLimit limit) {
  return api_call([&](runtime &model) { pointee(value) = limit_of(model, limit); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  return api_call([&](runtime &model) {
    const auto most = static_cast<std::size_t>(hardware::limits().persistingL2CacheMaxSize);
    limit_of(model, limit) =
        limit == cudaLimitPersistingL2CacheSize ? std::min(value, most) : value;
  });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) {
  return api_call([](runtime &) {});
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return api_call([](runtime &model) { ++model.counted.persisting_resets; });
}

cudaError_t cudaDeviceSynchronize() {
  return api_call([](runtime &model) { model.synchronize_device(this_thread.device); });
}

cudaError_t cudaDeviceReset() {
  return api_call([](runtime &model) { model.reset_device(this_thread.device); });
}

cudaError_t cudaProfilerStart() {
  return api_call([](runtime &model) {
    ++model.counted.profiler_starts;
    model.load.set_profiling(true);
  });
}

cudaError_t cudaProfilerStop() {
  return api_call([](runtime &model) {
    ++model.counted.profiler_stops;
    model.load.set_profiling(false);
  });
}
