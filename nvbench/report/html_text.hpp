// The files of page/, which the build joins.
#pragma once

#include <string_view>

namespace nvbench::report::page_text {

extern const std::string_view style;
extern const std::string_view results_script;
extern const std::string_view comparison_script;

} // namespace nvbench::report::page_text
