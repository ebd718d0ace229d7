#pragma once

#include <nvbench/measure/sampler.hpp>
#include <nvbench/measure/user_launcher.hpp>

#include <memory>
#include <string_view>

namespace nvbench::measure {

inline constexpr std::string_view nothing_ran_error =
    "The function ran nothing on the timed stream. If it uses another device, make that current; "
    "if another stream, pass it as stream=; if no GPU, pass cpu=True.";

/// A state's cold or CPU-only samples, for a caller that takes them in turns with other states'.
/// The contenders of one caller are all of one kind.
class contender {
public:
  virtual ~contender() = default;

  /// Returns the call's time.
  virtual double untimed_call() = 0;
  [[nodiscard]] virtual block_source &source() = 0;
  /// Samples `through`, which draws on that source, under the guards of this kind of measurement.
  virtual series take_series(block_source &through, const sampling_rules &rules) = 0;
  /// Before a series: adopts whatever of `rival`'s method would otherwise set their times apart.
  virtual void match(const contender &rival) = 0;
  /// Whether these samples hold all the launcher's work. If not, new ones will. Throws
  /// if none can.
  virtual bool stands(const std::vector<double> &seconds) = 0;
  /// Gives the state its result.
  virtual void conclude(series taken) = 0;
};

/// The state's device must be current whenever this one is made or used.
std::unique_ptr<contender> make_cold_contender(state &current, user_launcher &launcher);
std::unique_ptr<contender> make_host_contender(state &current, user_launcher &launcher);

} // namespace nvbench::measure
