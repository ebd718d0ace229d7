#pragma once

#if __cplusplus < 201703L
#error "NVBench needs C++17 or later: compile with -std=c++17."
#endif

// Says what the library has, as NVBENCH_HAS_NVML or NVBENCH_NO_CUDA. The build writes it, so a bare
// checkout on the include path defines none of those.
#if __has_include(<nvbench/detail/features.cuh>)
#include <nvbench/detail/features.cuh>
#endif

#define NVBENCH_DETAIL_JOIN_TOKENS(a, b) a##b
#define NVBENCH_DETAIL_JOIN(a, b) NVBENCH_DETAIL_JOIN_TOKENS(a, b)
#define NVBENCH_UNIQUE_IDENTIFIER(prefix) NVBENCH_DETAIL_JOIN(prefix##_, __COUNTER__)

/// Marks what the shared library exports; everything else in it is hidden.
#define NVBENCH_API __attribute__((visibility("default")))

// A type sweep instantiates these templates hundreds of times, and a separate function for each
// would be most of its compile time.
#define NVBENCH_DETAIL_INLINE __attribute__((always_inline)) inline
