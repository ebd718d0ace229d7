#include <nvbench/report/merge_axes.hpp>

#include <nvbench/report/stored_axis.hpp>

#include <algorithm>
#include <cmath>

namespace nvbench::report {
namespace {

bool has_rising_numbers(const model::axis *part) {
  const auto is_number = [](const model::value &each) {
    return !std::isnan(model::to_number(each).value_or(NAN));
  };
  return std::all_of(part->values.begin(), part->values.end(), is_number) &&
         std::is_sorted(part->values.begin(), part->values.end());
}

void declare_types(model::axis &joined, const model::axis &part) {
  for (const auto &type : part.types) {
    const auto has_its_name = [&](const auto &other) {
      return other.input_string == type.input_string;
    };
    if (std::none_of(joined.types.begin(), joined.types.end(), has_its_name)) {
      joined.types.push_back(type);
    }
  }
}

void keep_stored_labels(model::axis &joined, const std::vector<const model::axis *> &parts) {
  axis_index index{joined};
  joined.stored_labels.resize(joined.size());
  for (const auto *part : parts) {
    for (std::size_t position = 0; position < part->size(); ++position) {
      joined.stored_labels[index.find_or_add(part->values[position])] =
          part->input_string_at(position);
    }
  }
  drop_ambiguous_labels(joined);
}

} // namespace

model::axis union_of(const std::vector<const model::axis *> &parts) {
  model::axis joined;
  joined.name = parts.front()->name;
  joined.kind = parts.front()->kind;
  joined.zip = parts.front()->zip;
  joined.is_repetition = parts.front()->is_repetition;
  // The index takes this back at the first value that is no power of two.
  joined.is_power_of_two = std::any_of(parts.begin(), parts.end(),
                                       [](const auto *part) { return part->is_power_of_two; });
  axis_index index{joined};
  for (const auto *part : parts) {
    declare_types(joined, *part);
  }
  if (joined.zip != 0) {
    return joined;
  }
  for (const auto *part : parts) {
    for (std::size_t position = 0; position < part->size(); ++position) {
      index.find_or_add(part->value_at(position));
    }
  }
  std::sort(joined.active_types.begin(), joined.active_types.end());
  if (std::all_of(parts.begin(), parts.end(), has_rising_numbers)) {
    std::sort(joined.values.begin(), joined.values.end());
  }
  if (joined.kind == model::axis_kind::float64) {
    keep_stored_labels(joined, parts);
  }
  return joined;
}

} // namespace nvbench::report
