// A line that stays on the terminal while a state is measured.
#pragma once

#include <string>

namespace nvbench::measure {

/// What the next `status_line` shows on standard error. It must be ASCII; empty shows nothing.
void set_status_text(std::string text);

/// Draws the text when it is made and erases it when it ends. It does nothing in between, and is
/// gone while a benchmark sets up or cleans up, so that what those print has the terminal to
/// itself.
class status_line {
public:
  status_line();
  status_line(const status_line &) = delete;
  status_line &operator=(const status_line &) = delete;
  ~status_line();

private:
  bool m_is_drawn = false;
};

} // namespace nvbench::measure
