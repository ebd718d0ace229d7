// Wraps a benchmark function in a type, for `nvbench::benchmark<Callable, TypeAxes>`.
#pragma once

#include <nvbench/type_list.cuh>

namespace nvbench {
struct state;
}

#define NVBENCH_DEFINE_CALLABLE(function, CallableName)                                            \
  struct CallableName {                                                                            \
    void operator()(::nvbench::state &nvbench_state, ::nvbench::type_list<>) const {               \
      static_cast<void>(function(nvbench_state));                                                  \
    }                                                                                              \
  }

#define NVBENCH_DEFINE_CALLABLE_TEMPLATE(function, CallableName)                                   \
  struct CallableName {                                                                            \
    template <typename... NVBenchTypes>                                                            \
    void operator()(::nvbench::state &nvbench_state,                                               \
                    ::nvbench::type_list<NVBenchTypes...>) const {                                 \
      static_cast<void>(function(nvbench_state, ::nvbench::type_list<NVBenchTypes...>{}));         \
    }                                                                                              \
  }
