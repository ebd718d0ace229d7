#include <nvbench/benchmark_manager.cuh>

#include <nvbench/create.cuh>
#include <nvbench/model/choices.hpp>

#include <fmt/format.h>

namespace nvbench {

benchmark_manager::benchmark_manager() = default;
benchmark_manager::~benchmark_manager() = default;

benchmark_manager &benchmark_manager::get() {
  static benchmark_manager manager;
  return manager;
}

benchmark_base &benchmark_manager::add(std::unique_ptr<benchmark_base> benchmark) {
  return *m_benchmarks.emplace_back(std::move(benchmark));
}

const benchmark_base &benchmark_manager::get_benchmark(std::size_t index) const {
  if (index >= m_benchmarks.size()) {
    throw std::out_of_range{
        fmt::format("There is no benchmark {}: the program has {}.", index, m_benchmarks.size())};
  }
  return *m_benchmarks[index];
}

const benchmark_base &benchmark_manager::get_benchmark(std::string_view name) const {
  std::vector<std::string> names;
  for (const auto &benchmark : m_benchmarks) {
    if (benchmark->get_name() == name) {
      return *benchmark;
    }
    names.push_back(benchmark->get_name());
  }
  throw std::out_of_range{
      fmt::format("There is no benchmark '{}'; {}", name, model::suggest(name, names))};
}

benchmark_base &detail::register_benchmark(std::string_view name, const type_sweep &sweep) {
  return benchmark_manager::get().add(std::make_unique<benchmark_base>(sweep)).set_name(name);
}

} // namespace nvbench
