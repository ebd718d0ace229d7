#include <nvbench/tool/profile_search.hpp>

#include <nvbench/cli/refusal.hpp>

#include <fmt/ranges.h>

#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <sstream>
#include <vector>

namespace nvbench::tool {
namespace {

bool is_executable_file(const std::string &path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

/// The pattern that matches only `path`.
std::string glob_literal(std::string_view path) {
  std::string pattern;
  for (const char each : path) {
    pattern += std::strchr("\\*?[", each) != nullptr ? std::string{'\\', each} : std::string{each};
  }
  return pattern;
}

std::vector<std::string> install_patterns(const std::string &product) {
  std::vector<std::string> patterns{"/opt/nvidia/" + product + "*/*"};
  if (product == "nsight-compute") {
    patterns.emplace_back("/usr/local/NVIDIA-Nsight-Compute*");
  }
  std::vector<std::string> toolkits;
  if (const char *home = std::getenv("CUDA_HOME"); home != nullptr && *home != '\0') {
    toolkits.push_back(glob_literal(home));
  }
  toolkits.emplace_back("/usr/local/cuda*");
  for (const auto &toolkit : toolkits) {
    patterns.push_back(fmt::format("{}/{}-*", toolkit, product));
  }
  patterns.insert(patterns.end(), toolkits.begin(), toolkits.end());
  return patterns;
}

std::vector<std::filesystem::path> matching_paths(const std::string &pattern) {
  glob_t found{};
  glob(pattern.c_str(), 0, nullptr, &found);
  std::vector<std::filesystem::path> paths{found.gl_pathv, found.gl_pathv + found.gl_pathc};
  globfree(&found);
  return paths;
}

/// The `2025.2.1` that ends a folder's name. The tools' versions are years, so a toolkit's own
/// folder sorts after theirs.
std::string version_of_folder(const std::filesystem::path &folder) {
  const std::string name = folder.filename();
  return name.substr(name.find_last_not_of("0123456789.") + 1);
}

} // namespace

std::string find_program(const std::string &name) {
  if (name.find('/') != std::string::npos) {
    return is_executable_file(name) ? name : "";
  }
  const char *path = std::getenv("PATH");
  std::istringstream folders{path != nullptr ? path : ""};
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (auto file = fmt::format("{}/{}", folder.empty() ? "." : folder, name);
        is_executable_file(file)) {
      return file;
    }
  }
  return "";
}

std::string find_profiler(const std::string &name, const std::string &product) {
  if (auto file = find_program(name); !file.empty()) {
    return file;
  }
  const auto patterns = install_patterns(product);
  std::vector<std::filesystem::path> folders;
  for (const auto &pattern : patterns) {
    const auto found = matching_paths(pattern);
    folders.insert(folders.end(), found.begin(), found.end());
  }
  std::stable_sort(folders.begin(), folders.end(), [](const auto &a, const auto &b) {
    return strverscmp(version_of_folder(a).c_str(), version_of_folder(b).c_str()) > 0;
  });
  for (const auto &folder : folders) {
    for (const auto &file : {folder / "bin" / name, folder / name}) {
      if (is_executable_file(file)) {
        return file;
      }
    }
  }
  cli::refuse("There is no {} on PATH or in {}; install it, or name it with --tool-path", name,
              fmt::join(patterns, ", "));
}

} // namespace nvbench::tool
