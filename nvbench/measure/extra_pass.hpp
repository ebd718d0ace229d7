#pragma once

#include <nvbench/model/access.hpp>

#include <functional>
#include <string_view>

namespace nvbench::measure {

/// A measurement that was asked for besides the timings, which stand whatever becomes of it.
struct extra_pass {
  /// As `nv/graph`.
  std::string_view tag_prefix;
  /// Opens a sentence, as `The graph time`.
  std::string_view subject;

  /// Runs `measure`, and notes why not if it throws `gpu::unavailable`.
  void run(detail::state_data &data, const model::settings &chosen,
           const std::function<void()> &measure) const;

  /// Every state gets the reason as a hidden summary. Only the first to meet it is warned.
  void note_missing(detail::state_data &data, std::string_view reason) const;
};

} // namespace nvbench::measure
