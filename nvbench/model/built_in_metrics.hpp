// The hardware metrics that have a `collect_` call of their own.
#pragma once

#include <array>
#include <string_view>

namespace nvbench::model {

struct built_in_metric {
  std::string_view name;
  std::string_view column;
};

inline constexpr built_in_metric dram_throughput{
    "dram__throughput.avg.pct_of_peak_sustained_elapsed", "HBWPeak"};
inline constexpr built_in_metric loads_efficiency{
    "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.pct", "LoadEff"};
inline constexpr built_in_metric stores_efficiency{
    "smsp__sass_average_data_bytes_per_sector_mem_global_op_st.pct", "StoreEff"};
inline constexpr built_in_metric l1_hit_rate{"l1tex__t_sector_hit_rate.pct", "L1HitRate"};
inline constexpr built_in_metric l2_hit_rate{"lts__t_sector_hit_rate.pct", "L2HitRate"};

/// In the order of their columns.
inline constexpr std::array built_in_metrics{dram_throughput, loads_efficiency, stores_efficiency,
                                             l1_hit_rate, l2_hit_rate};

} // namespace nvbench::model
