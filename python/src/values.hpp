// The engine's integers, floats and strings, from and to Python's.
#pragma once

#include <nvbench/model/value.hpp>

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>
#include <vector>

namespace nvbench::python {

/// Takes NumPy's numbers too. `subject` starts the sentence of a TypeError, as "The axis 'N'".
model::value value_from(nanobind::handle given, std::string_view subject);

/// From any iterable but a string. No float is cut to an integer, and no text is read as a number.
std::vector<model::value> values_from(nanobind::handle given, std::string_view subject);
template <typename T>
std::vector<T> list_from(nanobind::handle given, std::string_view subject);

nanobind::object object_from(const model::value &given);
nanobind::dict dict_from(const named_values &given);

} // namespace nvbench::python
