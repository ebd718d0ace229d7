// The figures of the modelled device, which are close to an H100's.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace standin::hardware {

inline constexpr int architecture = 90;
inline constexpr int default_clock_khz = 1'980'000;
inline constexpr int idle_clock_khz = 345'000;
inline constexpr std::size_t memory_bytes = std::size_t{80} << 30U;
inline constexpr int l2_bytes = 50 << 20;
inline constexpr int registers_per_thread = 32;
inline constexpr int greatest_stream_priority = -5;

inline constexpr unsigned resting_milliwatts = 120'000;
inline constexpr unsigned loaded_milliwatts = 300'000;
inline constexpr unsigned default_limit_milliwatts = 700'000;
/// Under --power-cap, which every kernel of the user's meets.
inline constexpr unsigned lowered_limit_milliwatts = 250'000;

/// Nine tenths of the peak that the attributes imply, as a good kernel achieves.
inline constexpr double memory_bytes_per_ns = 3000;
inline constexpr double host_link_bytes_per_ns = 50;

/// What all devices have in common.
const cudaDeviceProp &limits();

cudaDeviceProp properties(int ordinal);
int attribute(int ordinal, cudaDeviceAttr which);

} // namespace standin::hardware
