// The macros that register benchmarks. They work at namespace scope and inside functions.
#pragma once

#include <nvbench/benchmark.cuh>
#include <nvbench/benchmark_base.cuh>
#include <nvbench/callable.cuh>
#include <nvbench/type_list.cuh>

#include <string_view>

namespace nvbench::detail {

NVBENCH_API benchmark_base &register_benchmark(std::string_view name, const type_sweep &sweep);

/// Ends a chain of setters. A const object, unlike a reference, cannot clash with another file's.
struct registration {
  registration(benchmark_base &) {}
};

} // namespace nvbench::detail

#define NVBENCH_DETAIL_REGISTRATION                                                                \
  [[maybe_unused]] const ::nvbench::detail::registration NVBENCH_UNIQUE_IDENTIFIER(                \
      nvbench_registration) = ::nvbench::detail::register_benchmark

/// Registers `function(state&)` under its own name.
#define NVBENCH_BENCH(...)                                                                         \
  NVBENCH_DETAIL_REGISTRATION(#__VA_ARGS__,                                                        \
                              ::nvbench::detail::make_type_sweep<::nvbench::type_list<>>(          \
                                  [](::nvbench::state &nvbench_state, ::nvbench::type_list<>) {    \
                                    static_cast<void>(__VA_ARGS__(nvbench_state));                 \
                                  }))

#define NVBENCH_TYPE_AXES(...) ::nvbench::type_list<__VA_ARGS__>

/// Registers `function(state&, type_list<Ts...>)` for each combination of the type axes.
#define NVBENCH_BENCH_TYPES(function, ...)                                                         \
  NVBENCH_DETAIL_REGISTRATION(                                                                     \
      #function, ::nvbench::detail::make_type_sweep<__VA_ARGS__>(                                  \
                     [](::nvbench::state &nvbench_state, auto nvbench_types) -> void {             \
                       static_cast<void>(function(nvbench_state, decltype(nvbench_types){}));      \
                     }))
