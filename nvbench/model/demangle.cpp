#include <nvbench/type_strings.cuh>

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace nvbench {

std::string demangle(const std::string &mangled_name) {
  const std::unique_ptr<char, void (*)(void *)> name{
      abi::__cxa_demangle(mangled_name.c_str(), nullptr, nullptr, nullptr), std::free};
  return name ? name.get() : mangled_name;
}

} // namespace nvbench
