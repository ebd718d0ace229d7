// Back-to-back launches on a hot cache. The state's latest mean is the first guess at their number.
#pragma once

#include <nvbench/measure/gpu_bench.hpp>
#include <nvbench/model/access.hpp>

namespace nvbench::measure {

/// Whether the launcher's tags allow it.
bool can_batch(const user_launcher &launcher);

void measure_batch(detail::state_data &data, gpu_bench &bench);

/// Replays the launches from a captured graph, so that the host's launch rate does not count.
void measure_graph(detail::state_data &data, gpu_bench &bench);

} // namespace nvbench::measure
