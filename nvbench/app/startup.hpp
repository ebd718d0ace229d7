#pragma once

#include <nvbench/run/journal.hpp>

#include <memory>

namespace nvbench::app {

/// The journal of the process image before this one, if this one is to go on with its sweep. Only
/// the first call gets it.
std::unique_ptr<run::journal> take_inherited_journal();

} // namespace nvbench::app
