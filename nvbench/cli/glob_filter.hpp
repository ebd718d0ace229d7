#pragma once

#include <string>
#include <vector>

namespace nvbench::cli {

/// The globs of `--filter` and `--exclude`, or of `--tag` and `--exclude-tag`.
struct glob_filter {
  std::vector<std::string> wanted;
  std::vector<std::string> unwanted;

  /// Whether some name is wanted, if any globs ask for that, and none is unwanted.
  [[nodiscard]] bool accepts(const std::vector<std::string> &names) const;
};

} // namespace nvbench::cli
