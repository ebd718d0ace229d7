#include <nvbench/measure/status_line.hpp>

#include <fmt/format.h>

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

namespace nvbench::measure {
namespace {

std::string &status_text() {
  static auto &text = *new std::string;
  return text;
}

bool is_background_job() {
  const auto foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

void write_to_terminal(const std::string &text) {
  std::fputs(text.c_str(), stderr);
  std::fflush(stderr);
}

} // namespace

void set_status_text(std::string text) { status_text() = std::move(text); }

status_line::status_line() {
  const auto text = std::exchange(status_text(), {});
  winsize size{};
  if (text.empty() || ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || is_background_job()) {
    return;
  }
  const int width = size.ws_col != 0 ? size.ws_col : 80;
  // A terminal wraps only at the character after a full row. So the blanks move on to a new row
  // just if this one holds something, and whatever a launcher or a crash prints gets its own row.
  write_to_terminal(fmt::format("{0:{2}}\r{1:{2}.{2}}", "", text, width));
  m_is_drawn = true;
}

status_line::~status_line() {
  if (m_is_drawn) {
    write_to_terminal("\r\x1b[K");
  }
}

} // namespace nvbench::measure
