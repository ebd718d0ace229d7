#pragma once

#include <nvbench/benchmark_base.cuh>
#include <nvbench/type_list.cuh>

namespace nvbench {

/// A benchmark of `Callable`, as made by `NVBENCH_DEFINE_CALLABLE`, for `benchmark_manager::add`.
template <typename Callable, typename TypeAxes = type_list<>>
struct benchmark final : benchmark_base {
  benchmark()
      : benchmark_base{detail::make_type_sweep<TypeAxes>(
            [](state &current, auto types) { Callable{}(current, types); })} {}
};

} // namespace nvbench
