#pragma once

#include <csignal>

namespace nvbench::run {

/// Calls `on_hang` from a signal handler once a state has made no progress for `timeout` seconds.
/// No signal comes while there is progress. There may be one alarm at a time.
class hang_alarm {
public:
  hang_alarm(double timeout, void (*on_hang)());
  hang_alarm(const hang_alarm &) = delete;
  hang_alarm &operator=(const hang_alarm &) = delete;
  ~hang_alarm();

private:
  struct sigaction m_previous {};
};

} // namespace nvbench::run
