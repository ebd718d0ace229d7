#include <nvbench/run/context.hpp>

#include <nvbench/device_manager.cuh>
#include <nvbench/gpu/runtime.hpp>
#include <nvbench/run/system.hpp>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <sys/utsname.h>

#include <ctime>

namespace nvbench::run {

model::context_record capture_context(bool with_gpus) {
  model::context_record context;
  context.date = fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", fmt::gmtime(std::time(nullptr)));
  if (utsname names{}; uname(&names) == 0) {
    context.host = names.nodename;
    context.system = fmt::format("{} {} {}", names.sysname, names.release, names.machine);
  }
  context.cpu = system_field("/proc/cpuinfo", "model name");
  context.toolkit = gpu::toolkit_version();
  if (with_gpus) {
    context.driver = system_field("/sys/module/nvidia/version", "");
    context.driver_cuda = gpu::driver_cuda_version();
    for (const auto &device : device_manager::get().get_devices()) {
      context.devices.push_back(model::describe_device(device));
    }
  }
  return context;
}

} // namespace nvbench::run
