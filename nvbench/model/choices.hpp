// Helps a user who named something that does not exist.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nvbench::model {

/// "did you mean 'copy'?" when one choice is close to `typed`, and otherwise the choices (the
/// first few of a long list). It ends a sentence, with its full stop or question mark.
std::string suggest(std::string_view typed, const std::vector<std::string> &choices);

} // namespace nvbench::model
