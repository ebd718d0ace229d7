// Ranges, marks and names for Nsight's tools, through NVTX 3. Without a tool they do nothing, and
// in a build without NVTX they compile to nothing. `nvbench.cuh` does not include this.
#pragma once

#include <nvbench/config.cuh>

#include <pthread.h>

#include <cstdint>
#include <string>
#include <utility>

// What the runtime's and the driver's handles point to.
struct CUctx_st;
struct CUevent_st;
struct CUstream_st;

namespace nvbench::nvtx {

#ifdef NVBENCH_NO_NVTX
inline constexpr bool is_built_in = false;
#else
inline constexpr bool is_built_in = true;
#endif

/// A name, which is only borrowed for the call. Null is taken as empty.
struct text {
  text(const char *name) : characters{name != nullptr ? name : ""} {}
  text(const std::string &name) : characters{name.c_str()} {}

  const char *characters;
};

/// As `nvtx::color{0x76b900}`: red, green and blue.
enum class color : std::uint32_t { automatic = 0xffffffff };

namespace detail {

enum class named : std::uint8_t {
  this_thread,
  device,
  stream,
  event,
  driver_device,
  driver_context,
  driver_stream,
  driver_event
};
enum class resource : std::uint8_t { thread, mutex, condition, rwlock, barrier, spinlock };

NVBENCH_API void push_range(text name, color shade);
NVBENCH_API void pop_range();
NVBENCH_API std::uint64_t start_range(text name, color shade);
NVBENCH_API void end_range(std::uint64_t id);
NVBENCH_API void mark(text name, color shade);
NVBENCH_API void name_handle(named kind, std::uintptr_t handle, text name);
NVBENCH_API void *create_resource(resource kind, std::uintptr_t identifier, text name);
NVBENCH_API void destroy_resource(void *created);

template <typename Handle>
void give_name([[maybe_unused]] named kind, [[maybe_unused]] Handle handle,
               [[maybe_unused]] text name) {
  if constexpr (is_built_in) {
    name_handle(kind, (std::uintptr_t)handle, name); // A handle is an integer or a pointer.
  }
}

} // namespace detail

/// A range until the end of the scope. These nest on their thread, so they cannot be moved or put
/// on the heap.
class scoped_range {
public:
  [[nodiscard]] explicit scoped_range(text name, color shade = color::automatic) {
    if constexpr (is_built_in) {
      detail::push_range(name, shade);
    }
  }
  scoped_range(const scoped_range &) = delete;
  scoped_range &operator=(const scoped_range &) = delete;
  static void *operator new(std::size_t) = delete;
  ~scoped_range() {
    if constexpr (is_built_in) {
      detail::pop_range();
    }
  }
};

/// A range that may overlap others, be moved, and end on another thread.
class unique_range {
public:
  [[nodiscard]] explicit unique_range(text name, color shade = color::automatic) {
    if constexpr (is_built_in) {
      m_id = detail::start_range(name, shade);
    }
  }
  unique_range(unique_range &&other) noexcept
      : m_id{other.m_id}, m_is_open{std::exchange(other.m_is_open, false)} {}
  unique_range &operator=(unique_range &&other) noexcept {
    if (this != &other) {
      end();
      m_id = other.m_id;
      m_is_open = std::exchange(other.m_is_open, false);
    }
    return *this;
  }
  ~unique_range() { end(); }

  /// Later calls do nothing.
  void end() {
    if constexpr (is_built_in) {
      if (std::exchange(m_is_open, false)) {
        detail::end_range(m_id);
      }
    }
  }

private:
  std::uint64_t m_id = 0;
  bool m_is_open = true;
};

/// An instant.
inline void mark(text name, color shade = color::automatic) {
  if constexpr (is_built_in) {
    detail::mark(name, shade);
  }
}

inline void name_this_thread(text name) { detail::give_name(detail::named::this_thread, 0, name); }

inline void name_device(int id, text name) { detail::give_name(detail::named::device, id, name); }
inline void name_stream(CUstream_st *stream, text name) {
  detail::give_name(detail::named::stream, stream, name);
}
inline void name_event(CUevent_st *event, text name) {
  detail::give_name(detail::named::event, event, name);
}

// For a `CUdevice`, `CUcontext`, `CUstream` and `CUevent`.
inline void name_driver_device(int device, text name) {
  detail::give_name(detail::named::driver_device, device, name);
}
inline void name_driver_context(CUctx_st *context, text name) {
  detail::give_name(detail::named::driver_context, context, name);
}
inline void name_driver_stream(CUstream_st *stream, text name) {
  detail::give_name(detail::named::driver_stream, stream, name);
}
inline void name_driver_event(CUevent_st *event, text name) {
  detail::give_name(detail::named::driver_event, event, name);
}

/// Names a pthread object until the end of the scope, since another may get its address later. The
/// standard library's threads, mutexes and condition variables give theirs by `native_handle()`.
class scoped_name {
  using resource = detail::resource;

public:
  [[nodiscard]] scoped_name(pthread_t thread, text name) { create(resource::thread, thread, name); }
  [[nodiscard]] scoped_name(const pthread_mutex_t *mutex, text name) {
    create(resource::mutex, mutex, name);
  }
  [[nodiscard]] scoped_name(const pthread_cond_t *condition, text name) {
    create(resource::condition, condition, name);
  }
  [[nodiscard]] scoped_name(const pthread_rwlock_t *lock, text name) {
    create(resource::rwlock, lock, name);
  }
  [[nodiscard]] scoped_name(const pthread_barrier_t *barrier, text name) {
    create(resource::barrier, barrier, name);
  }
  [[nodiscard]] scoped_name(const pthread_spinlock_t *lock, text name) {
    create(resource::spinlock, lock, name);
  }
  scoped_name(const scoped_name &) = delete;
  scoped_name &operator=(const scoped_name &) = delete;
  ~scoped_name() {
    if constexpr (is_built_in) {
      detail::destroy_resource(m_created);
    }
  }

private:
  template <typename Handle>
  void create([[maybe_unused]] resource kind, [[maybe_unused]] Handle handle,
              [[maybe_unused]] text name) {
    if constexpr (is_built_in) {
      m_created = detail::create_resource(kind, (std::uintptr_t)handle, name);
    }
  }

  void *m_created = nullptr;
};

} // namespace nvbench::nvtx
