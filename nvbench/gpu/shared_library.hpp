// For NVIDIA's optional libraries, which a program must be able to start without.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace nvbench::gpu {

/// A library loaded at run time. It stays loaded: its threads and exit handlers outlive any owner.
class shared_library {
public:
  /// Loads the first candidate that loads. A bare file name is searched for as the system's loader
  /// does. Throws `std::runtime_error` with the loader's words on each candidate if none does.
  explicit shared_library(const std::vector<std::string> &candidates) {
    std::string failures;
    for (const auto &candidate : candidates) {
      m_handle = dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL);
      if (m_handle != nullptr) {
        m_name = candidate;
        return;
      }
      failures += (failures.empty() ? "" : "; ") + std::string{dlerror()};
    }
    throw std::runtime_error{failures};
  }

  /// As `find<decltype(cuptiFinalize)>("cuptiFinalize")`. Null if this version lacks it.
  template <typename Function>
  [[nodiscard]] Function *find(const char *name) const {
    return reinterpret_cast<Function *>(dlsym(m_handle, name));
  }

  /// Throws `std::runtime_error` where `find` gives null.
  template <typename Function>
  [[nodiscard]] Function *get(const char *name) const {
    if (auto *function = find<Function>(name)) {
      return function;
    }
    throw std::runtime_error{m_name + " has no function " + name};
  }

private:
  void *m_handle = nullptr;
  std::string m_name;
};

} // namespace nvbench::gpu
