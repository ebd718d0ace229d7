#pragma once

#include <string_view>

namespace nvbench::model {

/// The checkout that the library was configured from; empty texts outside one.
struct build_info {
  std::string_view git_branch;
  std::string_view git_sha;
  std::string_view git_version;
  bool git_is_dirty;
};

extern const build_info build;

} // namespace nvbench::model
