// A summary as it is stored: the words, which repeat in every state, apart from the figure.
#pragma once

#include <nvbench/model/value.hpp>
#include <nvbench/summary.cuh>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace nvbench::model {

struct summary_label {
  std::string tag;
  std::optional<std::string> name;
  std::optional<std::string> description;
  std::optional<std::string> hint;
  std::optional<std::string> hide;
};

struct label_key {
  std::string_view name;
  std::optional<std::string> summary_label::*field;
};

inline constexpr std::array<label_key, 4> label_keys{{{"name", &summary_label::name},
                                                      {"description", &summary_label::description},
                                                      {"hint", &summary_label::hint},
                                                      {"hide", &summary_label::hide}}};

/// The one copy of `label`, which lives as long as the process. Equal labels get equal addresses.
const summary_label *intern(summary_label label);

struct summary_record {
  const summary_label *label = nullptr;
  std::optional<value> figure;
  /// Keys other than the label's and `value`.
  std::vector<named_values::entry> extras;
};

summary_record to_record(const summary &live);
summary to_summary(const summary_record &record);

} // namespace nvbench::model
