#pragma once

#include <nvbench/model/run_record.hpp>

namespace nvbench::run {

/// Describes this moment and machine. Only `with_gpus` starts the driver.
model::context_record capture_context(bool with_gpus);

} // namespace nvbench::run
