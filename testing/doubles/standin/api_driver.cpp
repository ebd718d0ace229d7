// The few functions of the driver that the framework asks the runtime for.
#include "process.hpp"

#include <map>
#include <string_view>

#if CUDART_VERSION >= 12050

using namespace standin;

namespace {

/// A real CUPTI must not be handed a made-up context, so only a double gets one. The functions
/// below therefore take any context for the current one.
int get_current_context(void **context) {
  *context = observer != nullptr ? &observer : nullptr;
  return 0;
}

int get_primary_context_state(int device, unsigned *flags, int *is_active) {
  return api_call([&](runtime &model) {
    model.check_device(device);
    pointee(flags) = model.context_of(device).flags;
    pointee(is_active) = model.context_of(device).is_active ? 1 : 0;
  });
}

int record_context(void * /*context*/, cudaEvent_t handle) {
  return api_call([&](runtime &model) {
    const auto marker = model.events.at(handle);
    require(marker->device == this_thread.device, cudaErrorInvalidResourceHandle);
    std::vector<operation_ptr> latest;
    for (const stream_ptr &each : model.current_context().streams) {
      latest.push_back(each->last);
    }
    marker->record = model.join(latest);
  });
}

int make_context_wait(void * /*context*/, cudaEvent_t handle) {
  return api_call([&](runtime &model) {
    operation_ptr &awaited = model.current_context().awaited;
    awaited = model.join({awaited, model.events.at(handle)->record});
  });
}

struct driver_function {
  unsigned since_version;
  void *address;
};

} // namespace

cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **function, unsigned version,
                                             unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult *status) {
  static const std::map<std::string_view, driver_function> known{
      {"cuCtxGetCurrent", {4000, reinterpret_cast<void *>(get_current_context)}},
      {"cuDevicePrimaryCtxGetState", {7000, reinterpret_cast<void *>(get_primary_context_state)}},
      {"cuCtxRecordEvent", {12050, reinterpret_cast<void *>(record_context)}},
      {"cuCtxWaitEvent", {12050, reinterpret_cast<void *>(make_context_wait)}}};
  return api_call([&](runtime &) {
    const auto found = known.find(symbol);
    require(found != known.end(), cudaErrorNotSupported);
    const bool is_there = version >= found->second.since_version;
    pointee(function) = is_there ? found->second.address : nullptr;
    if (status != nullptr) {
      *status = is_there ? cudaDriverEntryPointSuccess : cudaDriverEntryPointVersionNotSufficent;
    }
  });
}

#endif
