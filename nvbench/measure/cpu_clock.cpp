#include <nvbench/measure/cpu_clock.hpp>

#include <nvbench/support/stopwatch.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <utility>

namespace nvbench::measure {
namespace {

/// A boosted clock moves by 1% within a few milliseconds. A reading costs about 1% of this.
constexpr double seconds_between_readings = 0.5e-3;

constexpr int multiplications = 2048;

/// Of one operation in a chain of `steps`. The quickest try is the one that nothing disturbed. Code
/// that has not run lately stalls now and then, so all tries share one copy of it.
template <typename Operation>
[[gnu::noinline]] double latency_seconds(Operation operation, int steps, int tries) {
  double least = std::numeric_limits<double>::infinity();
  for (; tries > 0; --tries) {
    std::uint64_t value = 3;
    std::uint64_t operand = 5;
    const support::stopwatch watch;
    asm volatile("" : "+r"(value), "+r"(operand) : : "memory");
#pragma GCC unroll 16
    for (int step = 0; step < steps; ++step) {
      value = operation(value, operand);
      asm volatile("" : "+r"(value));
    }
    least = std::min(least, watch.seconds());
  }
  return least / steps;
}

/// An addition takes one cycle on any core, but a chain of them read up to 5% slow on a shared
/// host, where one of multiplications held. Those take a whole number of cycles.
double cycles_per_multiplication() {
  constexpr int tries = 16;
  static const double cycles =
      std::round(latency_seconds(std::multiplies<>{}, multiplications, tries) /
                 latency_seconds(std::plus<>{}, 4 * multiplications, tries));
  return cycles;
}

} // namespace

bool cpu_clock::is_due(double block_seconds) const {
  return m_unread_seconds + block_seconds >= seconds_between_readings;
}

std::optional<double> cpu_clock::hz_of_block(double block_seconds) {
  if (!is_due(block_seconds)) {
    m_unread_seconds += block_seconds;
    return m_latest_hz;
  }
  m_unread_seconds = 0;
  constexpr int tries = 4;
  const double hz =
      cycles_per_multiplication() / latency_seconds(std::multiplies<>{}, multiplications, tries);
  // A coarse timer may see no time pass.
  if (!std::isnormal(hz)) {
    return m_latest_hz;
  }
  return (std::exchange(m_latest_hz, hz).value_or(hz) + hz) / 2;
}

} // namespace nvbench::measure
