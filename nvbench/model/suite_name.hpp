// How `nvbench run` tells apart the benchmarks of one name in several programs.
#pragma once

#include <string>

namespace nvbench::model {

/// Tells a program its name in the suite, which a wrapper script hides from it.
inline constexpr const char *suite_program_variable = "NVBENCH_SUITE_PROGRAM";

inline std::string suite_name(const std::string &program, const std::string &benchmark) {
  return program + "/" + benchmark;
}

} // namespace nvbench::model
