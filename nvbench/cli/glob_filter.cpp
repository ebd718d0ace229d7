#include <nvbench/cli/glob_filter.hpp>

#include <fnmatch.h>

namespace nvbench::cli {
namespace {

bool any_glob_matches(const std::vector<std::string> &globs,
                      const std::vector<std::string> &names) {
  for (const auto &glob : globs) {
    for (const auto &name : names) {
      // A name that holds brackets is no glob for itself.
      if (glob == name || fnmatch(glob.c_str(), name.c_str(), 0) == 0) {
        return true;
      }
    }
  }
  return false;
}

} // namespace

bool glob_filter::accepts(const std::vector<std::string> &names) const {
  return (wanted.empty() || any_glob_matches(wanted, names)) && !any_glob_matches(unwanted, names);
}

} // namespace nvbench::cli
