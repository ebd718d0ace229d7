// An NVTX injection library, as a profiler has. It adds each call as a line to the file in
// NVTX_LISTENER_LOG, with tabs between the words.
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace {

template <typename... Words>
void note(const char *call, const Words &...words) {
  std::ostringstream line;
  ((line << call) << ... << (std::ostringstream{} << '\t' << std::hex << words).str()) << '\n';
  std::ofstream{std::getenv("NVTX_LISTENER_LOG"), std::ios::app} << line.str();
}

void note_event(const char *call, const nvtxEventAttributes_t *event) {
  if (event->colorType == NVTX_COLOR_ARGB) {
    note(call, event->message.ascii, event->color);
  } else {
    note(call, event->message.ascii);
  }
}

/// Stands for a domain or a resource.
int token = 0;

class module_table {
public:
  module_table(const NvtxExportTableCallbacks &callbacks, NvtxCallbackModule module) {
    unsigned size = 0;
    callbacks.GetModuleFunctionTable(module, &m_table, &size);
  }

  template <typename Lambda>
  void set(int id, Lambda callback) const {
    *m_table[id] = reinterpret_cast<NvtxFunctionPointer>(+callback);
  }

private:
  NvtxFunctionTable m_table = nullptr;
};

void listen_to_ranges(const NvtxExportTableCallbacks &callbacks) {
  using event = const nvtxEventAttributes_t *;
  const module_table core{callbacks, NVTX_CB_MODULE_CORE};
  core.set(NVTX_CBID_CORE_MarkEx, [](event marked) { note_event("mark", marked); });
  core.set(NVTX_CBID_CORE_RangePushEx, [](event range) { return note_event("push", range), 0; });
  core.set(NVTX_CBID_CORE_RangePop, [] { return note("pop"), 0; });
  core.set(NVTX_CBID_CORE_RangeStartEx, [](event range) {
    static std::atomic<nvtxRangeId_t> next_id{0};
    note_event("start", range);
    return next_id++;
  });
  core.set(NVTX_CBID_CORE_RangeEnd, [](nvtxRangeId_t id) { note("end", id); });
  core.set(NVTX_CBID_CORE_NameOsThreadA, [](std::uint32_t id, const char *name) {
    note(id == static_cast<std::uint32_t>(gettid()) ? "thread" : "another thread", name);
  });

  const module_table domains{callbacks, NVTX_CB_MODULE_CORE2};
  domains.set(NVTX_CBID_CORE2_DomainCreateA,
              [](const char *name) { return note("domain", name), &token; });
  domains.set(NVTX_CBID_CORE2_DomainRangePushEx,
              [](void *, event range) { return note_event("domain push", range), 0; });
  domains.set(NVTX_CBID_CORE2_DomainRangePop, [](void *) { return note("domain pop"), 0; });
  domains.set(NVTX_CBID_CORE2_DomainResourceCreate, [](void *, nvtxResourceAttributes_t *made) {
    note("resource", made->message.ascii, made->identifierType, made->identifier.ullValue);
    return &token;
  });
  domains.set(NVTX_CBID_CORE2_DomainResourceDestroy, [](void *) { note("resource end"); });
}

void listen_to_names(const NvtxExportTableCallbacks &callbacks) {
  using name = const char *;
  const module_table runtime{callbacks, NVTX_CB_MODULE_CUDART};
  runtime.set(NVTX_CBID_CUDART_NameCudaDeviceA,
              [](int id, name given) { note("device", given, id); });
  runtime.set(NVTX_CBID_CUDART_NameCudaStreamA,
              [](void *id, name given) { note("stream", given, id); });
  runtime.set(NVTX_CBID_CUDART_NameCudaEventA,
              [](void *id, name given) { note("event", given, id); });

  const module_table driver{callbacks, NVTX_CB_MODULE_CUDA};
  driver.set(NVTX_CBID_CUDA_NameCuDeviceA,
             [](int id, name given) { note("driver device", given, id); });
  driver.set(NVTX_CBID_CUDA_NameCuContextA,
             [](void *id, name given) { note("driver context", given, id); });
  driver.set(NVTX_CBID_CUDA_NameCuStreamA,
             [](void *id, name given) { note("driver stream", given, id); });
  driver.set(NVTX_CBID_CUDA_NameCuEventA,
             [](void *id, name given) { note("driver event", given, id); });
}

} // namespace

extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table) {
  const auto &callbacks =
      *static_cast<const NvtxExportTableCallbacks *>(get_table(NVTX_ETID_CALLBACKS));
  listen_to_ranges(callbacks);
  listen_to_names(callbacks);
  return 1;
}
