// A program's own command-line flags. Declare them at namespace scope, with no dashes in front.
#pragma once

#include <nvbench/config.cuh>
#include <nvbench/types.cuh>

#include <initializer_list>
#include <string>
#include <string_view>

namespace nvbench {

namespace detail {
struct flag_data;
}

// Each `get` throws until the command line has been parsed.

/// Takes no value, and is off unless given.
class NVBENCH_API switch_flag {
public:
  switch_flag(std::string_view name, std::string_view help);
  [[nodiscard]] bool get() const;

private:
  const detail::flag_data *m_data;
};

class NVBENCH_API int64_flag {
public:
  int64_flag(std::string_view name, int64_t fallback, std::string_view help);
  int64_flag(std::string_view name, int64_t fallback, std::string_view help, int64_t least,
             int64_t most);
  [[nodiscard]] int64_t get() const;

private:
  const detail::flag_data *m_data;
};

class NVBENCH_API float64_flag {
public:
  float64_flag(std::string_view name, float64_t fallback, std::string_view help);
  float64_flag(std::string_view name, float64_t fallback, std::string_view help, float64_t least,
               float64_t most);
  [[nodiscard]] float64_t get() const;

private:
  const detail::flag_data *m_data;
};

class NVBENCH_API string_flag {
public:
  /// Without `choices`, any text is taken.
  string_flag(std::string_view name, std::string_view fallback, std::string_view help,
              std::initializer_list<std::string_view> choices = {});
  [[nodiscard]] const std::string &get() const;

private:
  const detail::flag_data *m_data;
};

} // namespace nvbench
