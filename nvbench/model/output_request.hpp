#pragma once

#include <cstdint>
#include <string>

namespace nvbench::model {

enum class output_format : std::uint8_t { markdown, csv, json, jsonbin };

struct output_request {
  output_format format = output_format::markdown;
  /// `stdout`, `stderr` or a path.
  std::string destination;
};

} // namespace nvbench::model
