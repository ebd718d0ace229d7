#pragma once

#include <nvbench/model/state_record.hpp>
#include <nvbench/report/read_side_files.hpp>
#include <nvbench/report/read_tree.hpp>

namespace nvbench::report {

/// Gives `state`, which has its summaries, its measurements: those in `stored`, or for NVBench's
/// results those that the summaries tell of. The summaries that name side files are taken out, as
/// the names hold only where the file lies. `side_files` may be null.
void read_measurements(json_node stored, model::state_record &state, side_file_reader *side_files);

} // namespace nvbench::report
