#pragma once

#include <nvbench/named_values.cuh>

#include <optional>
#include <string>
#include <string_view>

namespace nvbench::model {

using value = named_values::value_type;

/// `int64`, `float64` or `string`.
std::string_view type_name(const value &of);

/// The exact text of a value: a float reads back to the same bits.
std::string to_text(const value &of);

/// The value as a double, unless it is a string.
std::optional<double> to_number(const value &of);

/// The value named `name`, or null.
const value *find_value(const named_values &values, std::string_view name);

} // namespace nvbench::model
