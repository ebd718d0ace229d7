// The entries of `states` in a JSON result.
#pragma once

#include <nvbench/model/benchmark_record.hpp>
#include <nvbench/model/state_record.hpp>
#include <nvbench/results/json_writer.hpp>

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace nvbench::results {

/// Stores `bytes` as file number `number` in the folder whose name ends in `folder_suffix`, and
/// returns its path relative to the JSON file.
using side_file_writer = std::function<std::string(std::string_view folder_suffix,
                                                   std::size_t number, std::string_view bytes)>;

/// In Hz; empty if no clock was read.
std::vector<float> sm_clock_of_each_sample(const model::measurement_record &taken);

void write_settings(json_writer &json, const model::settings &chosen,
                    const model::foreign_settings &foreign);

class json_state_writer {
public:
  json_state_writer(json_writer &json, side_file_writer side_files)
      : m_json{json}, m_side_files{std::move(side_files)} {}

  void write(const model::benchmark_record &benchmark, const model::state_record &state);

private:
  void write_typed(const model::value &held);
  void write_summary(const model::summary_record &written);
  void write_side_files(const model::measurement_record &taken);
  void write_measurement(const model::measurement_record &taken);

  json_writer &m_json;
  side_file_writer m_side_files;
  std::size_t m_side_file_count = 0;
  /// Labels are most of a file, and the same in every state.
  std::unordered_map<const model::summary_label *, std::string> m_label_members;
};

} // namespace nvbench::results
