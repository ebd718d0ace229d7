#pragma once

#include <nvbench/benchmark_base.cuh>

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

namespace nvbench {

/// The program's benchmarks, in the order of registration.
struct NVBENCH_API benchmark_manager {
  using benchmark_vector = std::vector<std::unique_ptr<benchmark_base>>;

  static benchmark_manager &get();

  benchmark_base &add(std::unique_ptr<benchmark_base> benchmark);

  [[nodiscard]] const benchmark_vector &get_benchmarks() const { return m_benchmarks; }
  [[nodiscard]] benchmark_vector &get_benchmarks() { return m_benchmarks; }
  /// These throw if there is no such benchmark.
  [[nodiscard]] const benchmark_base &get_benchmark(std::size_t index) const;
  [[nodiscard]] const benchmark_base &get_benchmark(std::string_view name) const;

private:
  benchmark_manager();
  ~benchmark_manager();

  benchmark_vector m_benchmarks;
};

} // namespace nvbench
