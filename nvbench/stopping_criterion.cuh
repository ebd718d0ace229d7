#pragma once

#include <nvbench/named_values.cuh>
#include <nvbench/types.cuh>

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace nvbench {

/// A stopping criterion's parameters. Each becomes a command-line flag of its name and type.
struct NVBENCH_API criterion_params : named_values {
  criterion_params() = default;
  criterion_params(std::initializer_list<std::pair<std::string, value_type>> values);

  /// Takes `other`'s value for each of this set's names.
  void set_from(const criterion_params &other);
};

/// Decides when a measurement has enough samples.
class NVBENCH_API stopping_criterion_base {
public:
  stopping_criterion_base(std::string_view name, const criterion_params &params);
  virtual ~stopping_criterion_base();

  [[nodiscard]] const std::string &get_name() const { return m_name; }
  [[nodiscard]] const criterion_params &get_params() const { return m_params; }

  /// Starts a measurement. Parameters missing from `params` keep their values.
  void initialize(const criterion_params &params);
  void add_measurement(float64_t seconds) { do_add_measurement(seconds); }
  bool is_finished() { return do_is_finished(); }

protected:
  virtual void do_initialize() = 0;
  virtual void do_add_measurement(float64_t seconds) = 0;
  virtual bool do_is_finished() = 0;

  std::string m_name;
  criterion_params m_params;
};

} // namespace nvbench
