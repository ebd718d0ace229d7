// The engine's messages advise C++ tags and flags. These give the advice in Python's terms.
#pragma once

#include <string>

namespace nvbench::python {

/// For a benchmark, which has a command line.
std::string in_python_words(std::string text);

/// For `measure`, which has only its keywords.
std::string in_words_of_measure(std::string text);

} // namespace nvbench::python
