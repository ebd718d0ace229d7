#include <nvbench/named_values.cuh>

#include <nvbench/model/choices.hpp>
#include <nvbench/model/value.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace nvbench {
namespace {

template <typename T>
const T &held_as(const model::value &held, std::string_view name) {
  if (const auto *typed = std::get_if<T>(&held)) {
    return *typed;
  }
  throw std::runtime_error{fmt::format("'{0}' holds {1}, not {2}; use get_{1}.", name,
                                       model::type_name(held), model::type_name(T{}))};
}

} // namespace

named_values::named_values() = default;
named_values::named_values(const named_values &) = default;
named_values::named_values(named_values &&) noexcept = default;
named_values &named_values::operator=(const named_values &) = default;
named_values &named_values::operator=(named_values &&) noexcept = default;
named_values::~named_values() = default;

void named_values::set_int64(std::string_view name, int64_t value) { set_value(name, value); }

void named_values::set_float64(std::string_view name, float64_t value) { set_value(name, value); }

void named_values::set_string(std::string_view name, std::string_view value) {
  set_value(name, std::string{value});
}

void named_values::set_value(std::string_view name, value_type value) {
  for (auto &known : m_entries) {
    if (known.name == name) {
      known.value = std::move(value);
      return;
    }
  }
  m_entries.push_back({std::string{name}, std::move(value)});
}

int64_t named_values::get_int64(std::string_view name) const {
  return held_as<int64_t>(get_value(name), name);
}

float64_t named_values::get_float64(std::string_view name) const {
  return held_as<float64_t>(get_value(name), name);
}

const std::string &named_values::get_string(std::string_view name) const {
  return held_as<std::string>(get_value(name), name);
}

const named_values::value_type &named_values::get_value(std::string_view name) const {
  if (const auto *found = model::find_value(*this, name)) {
    return *found;
  }
  throw std::runtime_error{
      fmt::format("There is no value named '{}'; {}", name, model::suggest(name, get_names()))};
}

named_values::type named_values::get_type(std::string_view name) const {
  return static_cast<type>(get_value(name).index());
}

bool named_values::has_value(std::string_view name) const {
  return model::find_value(*this, name) != nullptr;
}

std::vector<std::string> named_values::get_names() const {
  std::vector<std::string> names;
  names.reserve(m_entries.size());
  for (const auto &known : m_entries) {
    names.push_back(known.name);
  }
  return names;
}

std::size_t named_values::get_size() const { return m_entries.size(); }

void named_values::remove_value(std::string_view name) {
  const auto is_named = [&](const entry &known) { return known.name == name; };
  m_entries.erase(std::remove_if(m_entries.begin(), m_entries.end(), is_named), m_entries.end());
}

void named_values::append(const named_values &other) {
  for (const auto &[name, value] : other.m_entries) {
    set_value(name, value);
  }
}

void named_values::clear() { m_entries.clear(); }

} // namespace nvbench
