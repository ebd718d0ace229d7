// Set-up and teardown that many states share, without a main of one's own.
#pragma once

#include <nvbench/config.cuh>
#include <nvbench/detail/erased_object.cuh>
#include <nvbench/device_info.cuh>

#include <type_traits>

namespace nvbench::detail {

enum class fixture_scope { process, device };

/// `device` is null for a fixture of the process.
using fixture_maker = void *(*)(const device_info *device);

NVBENCH_API bool register_fixture(fixture_scope scope, const erased_type &type, fixture_maker make);

template <fixture_scope Scope, typename Fixture>
void *make_fixture([[maybe_unused]] const device_info *device) {
  if constexpr (Scope == fixture_scope::device &&
                std::is_constructible_v<Fixture, const device_info &>) {
    return new Fixture(*device);
  } else {
    return new Fixture();
  }
}

} // namespace nvbench::detail

#define NVBENCH_DETAIL_FIXTURE(scope, ...)                                                         \
  [[maybe_unused]] static const bool NVBENCH_UNIQUE_IDENTIFIER(nvbench_fixture) =                  \
      ::nvbench::detail::register_fixture(                                                         \
          ::nvbench::detail::fixture_scope::scope, ::nvbench::detail::erase_type<__VA_ARGS__>(),   \
          &::nvbench::detail::make_fixture<::nvbench::detail::fixture_scope::scope, __VA_ARGS__>)

/// One object of this type is made before the first state, and destroyed after the last.
#define NVBENCH_PROCESS_FIXTURE(...) NVBENCH_DETAIL_FIXTURE(process, __VA_ARGS__)

/// The same for each device that a state uses, with that device current. The constructor may take
/// a `const nvbench::device_info&`.
#define NVBENCH_DEVICE_FIXTURE(...) NVBENCH_DETAIL_FIXTURE(device, __VA_ARGS__)
