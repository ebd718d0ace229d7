// Preloaded, this makes the host seem to switch between two speeds that are 16% apart, since the
// steady clock runs fast during the slow phases. All processes meet the same phases.
#include <dlfcn.h>

#include <cstdint>
#include <ctime>
#include <random>

#ifndef PHASE_MS
#define PHASE_MS 300
#endif

namespace {

constexpr std::int64_t second = 1'000'000'000;
constexpr std::int64_t phase_length = PHASE_MS * (second / 1000);

bool is_slow(std::int64_t phase) { return std::mt19937_64(phase)() % 2 == 1; }

/// How far the clock has run ahead by `now`.
std::int64_t lead_at(std::int64_t now) {
  static std::int64_t last = now;
  static std::int64_t slow_time = 0;
  static std::int64_t phase = -1;
  static bool was_slow = false;
  slow_time += was_slow ? now - last : 0;
  last = now;
  if (now / phase_length != phase) {
    phase = now / phase_length;
    was_slow = is_slow(phase);
  }
  return slow_time * 16 / 100;
}

} // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): those names are reserved.
extern "C" int clock_gettime(clockid_t clock, timespec *time) {
  static auto *const real =
      reinterpret_cast<int (*)(clockid_t, timespec *)>(dlsym(RTLD_NEXT, "clock_gettime"));
  const int status = real(clock, time);
  if (clock == CLOCK_MONOTONIC) {
    auto now = time->tv_sec * second + time->tv_nsec;
    now += lead_at(now);
    *time = {now / second, now % second};
  }
  return status;
}
