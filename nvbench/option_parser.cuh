#pragma once

#include <nvbench/benchmark_base.cuh>

#include <memory>
#include <string>
#include <vector>

namespace nvbench {

namespace detail {
struct parser_data;
}

/// Reads a command line, and holds the sweep that it asks for.
struct NVBENCH_API option_parser {
  using benchmark_vector = std::vector<std::unique_ptr<benchmark_base>>;

  option_parser();
  option_parser(const option_parser &) = delete;
  option_parser &operator=(const option_parser &) = delete;
  ~option_parser();

  /// The first argument is the program's name. Bad arguments throw `std::runtime_error`; `--help`,
  /// `--version` and the listings print and then end the process.
  void parse(int argc, char const *const argv[]);
  void parse(const std::vector<std::string> &args);

  /// Copies of the selected benchmarks, with the command line's changes.
  [[nodiscard]] benchmark_vector &get_benchmarks();
  [[nodiscard]] const benchmark_vector &get_benchmarks() const;
  [[nodiscard]] const std::vector<std::string> &get_args() const;

private:
  friend struct detail::access;

  detail::parser_data *m_data;
};

} // namespace nvbench
