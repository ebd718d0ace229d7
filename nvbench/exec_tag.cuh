#pragma once

#include <nvbench/config.cuh>

namespace nvbench {
namespace detail {

namespace exec_flag {
inline constexpr unsigned sync = 1U;
inline constexpr unsigned timer = 2U;
inline constexpr unsigned no_batch = 4U;
inline constexpr unsigned gpu = 8U;
inline constexpr unsigned no_gpu = 16U;
} // namespace exec_flag

template <unsigned Flags>
struct exec_tags {
  template <unsigned OtherFlags>
  constexpr exec_tags<Flags | OtherFlags> operator|(exec_tags<OtherFlags>) const {
    return {};
  }
};

} // namespace detail

/// Tell `state::exec` what the launcher does. Join them with `|`.
namespace exec_tag {

inline constexpr ::nvbench::detail::exec_tags<0U> none{};
/// The launcher waits for the device.
inline constexpr ::nvbench::detail::exec_tags<::nvbench::detail::exec_flag::sync> sync{};
/// The launcher takes `(launch&, auto& timer)` and marks the timed part with `start` and `stop`.
inline constexpr ::nvbench::detail::exec_tags<::nvbench::detail::exec_flag::timer> timer{};
/// Take no batch measurement.
inline constexpr ::nvbench::detail::exec_tags<::nvbench::detail::exec_flag::no_batch> no_batch{};
/// The benchmark is timed on the GPU. It must agree with `set_is_cpu_only`, as must `no_gpu`.
inline constexpr ::nvbench::detail::exec_tags<::nvbench::detail::exec_flag::gpu> gpu{};
inline constexpr ::nvbench::detail::exec_tags<::nvbench::detail::exec_flag::no_gpu> no_gpu{};

} // namespace exec_tag
} // namespace nvbench
