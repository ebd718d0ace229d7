// The only file that includes NVTX.
#include <nvbench/nvtx.cuh>

#ifndef NVBENCH_NO_NVTX

#include <nvbench/gpu/own_range.hpp>

#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtCuda.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <nvtx3/nvToolsExtSync.h>

#include <unistd.h>

#include <array>

namespace nvbench {
namespace {

nvtxEventAttributes_t nvtx_event(nvtx::text name, nvtx::color shade = nvtx::color::automatic) {
  constexpr std::uint32_t opaque = 0xff000000;
  nvtxEventAttributes_t event{};
  event.version = NVTX_VERSION;
  event.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  event.messageType = NVTX_MESSAGE_TYPE_ASCII;
  event.message.ascii = name.characters;
  if (shade != nvtx::color::automatic) {
    event.colorType = NVTX_COLOR_ARGB;
    event.color = opaque | static_cast<std::uint32_t>(shade);
  }
  return event;
}

/// Null unless a tool is attached.
nvtxDomainHandle_t own_nvtx_domain() {
  static auto *const domain = nvtxDomainCreateA("NVBench");
  return domain;
}

} // namespace

namespace gpu {

bool own_range::has_listener() { return own_nvtx_domain() != nullptr; }

void own_range::push(std::string label) {
  m_label = std::move(label);
  m_outer = std::exchange(s_innermost, this);
  const auto event = nvtx_event(m_label);
  nvtxDomainRangePushEx(own_nvtx_domain(), &event);
}

void own_range::pop() {
  nvtxDomainRangePop(own_nvtx_domain());
  s_innermost = m_outer;
}

} // namespace gpu

namespace nvtx::detail {

void push_range(text name, color shade) {
  const auto event = nvtx_event(name, shade);
  nvtxRangePushEx(&event);
}

void pop_range() { nvtxRangePop(); }

std::uint64_t start_range(text name, color shade) {
  const auto event = nvtx_event(name, shade);
  return nvtxRangeStartEx(&event);
}

void end_range(std::uint64_t id) { nvtxRangeEnd(id); }

void mark(text name, color shade) {
  const auto event = nvtx_event(name, shade);
  nvtxMarkEx(&event);
}

void name_handle(named kind, std::uintptr_t handle, text name) {
  const auto number = static_cast<int>(handle);
  auto *pointer = reinterpret_cast<void *>(handle); // NOLINT(performance-no-int-to-ptr)
  const char *label = name.characters;
  switch (kind) {
  case named::this_thread: return nvtxNameOsThreadA(static_cast<std::uint32_t>(gettid()), label);
  case named::device: return nvtxNameCudaDeviceA(number, label);
  case named::stream: return nvtxNameCudaStreamA(static_cast<cudaStream_t>(pointer), label);
  case named::event: return nvtxNameCudaEventA(static_cast<cudaEvent_t>(pointer), label);
  case named::driver_device: return nvtxNameCuDeviceA(number, label);
  case named::driver_context: return nvtxNameCuContextA(static_cast<CUcontext>(pointer), label);
  case named::driver_stream: return nvtxNameCuStreamA(static_cast<CUstream>(pointer), label);
  case named::driver_event: return nvtxNameCuEventA(static_cast<CUevent>(pointer), label);
  }
}

void *create_resource(resource kind, std::uintptr_t identifier, text name) {
  // In the order of `resource`.
  constexpr std::array<std::int32_t, 6> types{
      NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX,   NVTX_RESOURCE_TYPE_SYNC_PTHREAD_MUTEX,
      NVTX_RESOURCE_TYPE_SYNC_PTHREAD_CONDITION, NVTX_RESOURCE_TYPE_SYNC_PTHREAD_RWLOCK,
      NVTX_RESOURCE_TYPE_SYNC_PTHREAD_BARRIER,   NVTX_RESOURCE_TYPE_SYNC_PTHREAD_SPINLOCK};
  nvtxResourceAttributes_t attributes{};
  attributes.version = NVTX_VERSION;
  attributes.size = NVTX_RESOURCE_ATTRIB_STRUCT_SIZE;
  attributes.identifierType = types[static_cast<std::size_t>(kind)];
  attributes.identifier.ullValue = identifier;
  attributes.messageType = NVTX_MESSAGE_TYPE_ASCII;
  attributes.message.ascii = name.characters;
  return nvtxDomainResourceCreate(nullptr, &attributes);
}

void destroy_resource(void *created) {
  if (created != nullptr) {
    nvtxDomainResourceDestroy(static_cast<nvtxResourceHandle_t>(created));
  }
}

} // namespace nvtx::detail
} // namespace nvbench

#endif
