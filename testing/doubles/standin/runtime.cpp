#include "runtime.hpp"

#include <algorithm>
#include <utility>

namespace standin {
namespace {

void forbid_capture_of(const stream &target, cudaError_t code) {
  if (const auto active = target.captured_by.lock()) {
    active->invalidate(code);
  }
}

void show_to_observer(const work &piece, operation &queued) {
  using kind = observation::kind;
  if (piece.records) {
    notify({kind::event_recorded});
  } else if (piece.kind != work_kind::marker) {
    notify({kind::submitted, &queued, piece.launch});
    queued.job.effect = [&queued, launch = piece.launch, effect = std::move(queued.job.effect)] {
      notify({kind::ended, &queued, launch, queued.start.device_ns, queued.end.device_ns});
      if (effect) {
        effect();
      }
    };
  }
}

} // namespace

runtime::runtime(settings chosen)
    : options(std::move(chosen)),
      time(options, mutex),
      load(options, counted),
      memory(options.devices, counted.device_bytes),
      m_contexts(static_cast<std::size_t>(options.devices)) {
  for (int device = 0; device < options.devices; ++device) {
    create_context(device);
  }
}

void runtime::check_device(int device) const {
  require(device >= 0 && device < options.devices, cudaErrorInvalidDevice);
}

context &runtime::context_of(int device) { return m_contexts[static_cast<std::size_t>(device)]; }

context &runtime::activate(int device) {
  counted.contexts += std::exchange(context_of(device).is_active, true) ? 0U : 1U;
  return context_of(device);
}

void runtime::create_context(int device) {
  context_of(device) = {};
  context_of(device).legacy_stream = add_stream(device, cudaStreamDefault);
}

void runtime::reset_device(int device) {
  drain(device);
  ++counted.device_resets;
  for (const stream_ptr &each : context_of(device).streams) {
    end_capture_from(*each);
  }
  counted.streams.remove(streams.remove_all(device));
  counted.events.remove(events.remove_all(device));
  executable_graphs.remove_all(device);
  graphs.remove_all(device);
  memory.release_all(device);
  create_context(device);
}

stream_ptr runtime::add_stream(int device, unsigned flags) {
  std::vector<stream_ptr> &all = context_of(device).streams;
  const auto is_gone = [](const stream_ptr &old) {
    return old->is_destroyed && is_done(old->last);
  };
  all.erase(std::remove_if(all.begin(), all.end(), is_gone), all.end());
  stream_ptr added = all.emplace_back(std::make_shared<stream>());
  added->device = device;
  added->flags = flags;
  return added;
}

stream_ptr runtime::find_stream(cudaStream_t handle) {
  if (handle == nullptr) {
    handle = this_thread.null_stream_is_per_thread ? cudaStreamPerThread : cudaStreamLegacy;
  }
  if (handle == cudaStreamLegacy) {
    return current_context().legacy_stream;
  }
  if (handle == cudaStreamPerThread) {
    stream_ptr &own = current_context().per_thread_streams[std::this_thread::get_id()];
    if (!own) {
      own = add_stream(this_thread.device, cudaStreamDefault);
    }
    return own;
  }
  return streams.at(handle);
}

bool runtime::is_legacy(const stream &target) {
  return &target == context_of(target.device).legacy_stream.get();
}

void runtime::enqueue(stream &target, const work *pieces, std::size_t count) {
  if (const auto active = target.captured_by.lock()) {
    require(active->status == cudaStreamCaptureStatusActive, cudaErrorStreamCaptureInvalidated);
    active->nodes.insert(active->nodes.end(), pieces, pieces + count);
    return;
  }
  forbid_implicit_capture(target);
  make_room(target);
  std::for_each_n(pieces, count, [&](const work &piece) { submit(target, piece); });
  target.queue.push_back(target.last);
}

void runtime::launch(stream &target, const work *pieces, std::size_t count) {
  time.spend_host_time(options.launch_ns);
  enqueue(target, pieces, count);
  if (options.launch_blocking && target.captured_by.expired()) {
    synchronize(target);
  }
}

void runtime::make_room(stream &target) {
  while (true) {
    while (!target.queue.empty() && is_done(target.queue.front())) {
      target.queue.pop_front();
    }
    if (target.queue.size() < options.queue_depth) {
      return;
    }
    time.wait_for(target.queue.front());
  }
}

void runtime::submit(stream &target, const work &piece) {
  const auto queued = std::make_shared<operation>();
  queued->job = load.admit(piece, target.device, time.device_now_ns());
  if (observer != nullptr) {
    show_to_observer(piece, *queued);
  }
  order_after(queued, piece.awaits);
  const context &owner = context_of(target.device);
  order_after(queued, owner.awaited);
  if (is_legacy(target)) {
    for (const stream_ptr &other : owner.streams) {
      if (other->is_blocking()) {
        order_after(queued, other->last);
      }
    }
  } else {
    order_after(queued, target.last);
    if (target.is_blocking()) {
      order_after(queued, owner.legacy_stream->last);
    }
  }
  time.submit(queued);
  target.last = queued;
  if (piece.records) {
    piece.records->record = queued;
    piece.records->captured_by.reset();
  }
}

operation_ptr runtime::join(const std::vector<operation_ptr> &earlier) {
  auto joined = std::make_shared<operation>();
  joined->job.duration_ns = options.event_overhead_ns;
  for (const operation_ptr &each : earlier) {
    order_after(joined, each);
  }
  time.submit(joined);
  return joined;
}

std::vector<operation_ptr> runtime::outstanding_work(stream &target) {
  forbid_capture_of(target, cudaErrorStreamCaptureUnsupported);
  forbid_implicit_capture(target);
  if (!is_legacy(target)) {
    return {target.last};
  }
  std::vector<operation_ptr> outstanding;
  for (const stream_ptr &other : context_of(target.device).streams) {
    if (other->is_blocking()) {
      outstanding.push_back(other->last);
    }
  }
  return outstanding;
}

void runtime::synchronize(stream &target) {
  ++counted.waits;
  for (const operation_ptr &awaited : outstanding_work(target)) {
    time.wait_for(awaited);
  }
}

void runtime::synchronize_device(int device) {
  ++counted.waits;
  for (const stream_ptr &each : activate(device).streams) {
    forbid_capture_of(*each, cudaErrorStreamCaptureUnsupported);
  }
  drain(device);
}

void runtime::drain(int device) {
  // A copy, since other threads may add streams while this one waits.
  const std::vector<stream_ptr> all = context_of(device).streams;
  for (const stream_ptr &each : all) {
    time.wait_for(each->last);
  }
}

void runtime::forbid_during_capture() {
  if (this_thread.capture_mode == cudaStreamCaptureModeRelaxed) {
    return;
  }
  for (const auto &active : captures) {
    const bool is_own = active->thread == std::this_thread::get_id();
    const bool both_are_global = active->mode == cudaStreamCaptureModeGlobal &&
                                 this_thread.capture_mode == cudaStreamCaptureModeGlobal;
    if (both_are_global || (is_own && active->mode != cudaStreamCaptureModeRelaxed)) {
      active->invalidate(cudaErrorStreamCaptureUnsupported);
    }
  }
}

void runtime::end_capture_from(const stream &origin) {
  const auto began_there = [&](const auto &active) { return active->origin == &origin; };
  captures.erase(std::remove_if(captures.begin(), captures.end(), began_there), captures.end());
}

void runtime::forbid_implicit_capture(const stream &target) {
  if (captures.empty() || !is_legacy(target)) {
    return;
  }
  for (const stream_ptr &other : context_of(target.device).streams) {
    if (other->is_blocking()) {
      forbid_capture_of(*other, cudaErrorStreamCaptureImplicit);
    }
  }
}

} // namespace standin
