#include <nvbench/model/user_flags.hpp>

#include <nvbench/flags.cuh>

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>

namespace nvbench {
namespace {

struct flag_registry {
  std::deque<detail::flag_data> declared;
  named_values values;
};

/// Never destroyed, since users' static objects may read a flag at any time.
flag_registry &the_flag_registry() {
  static auto &registry = *new flag_registry;
  return registry;
}

const detail::flag_data *declare_flag(detail::flag_data flag) {
  const auto fields = [](const detail::flag_data &of) {
    return std::tie(of.name, of.fallback, of.help, of.range, of.choices, of.is_switch);
  };
  auto &declared = the_flag_registry().declared;
  const auto twin = std::find_if(declared.begin(), declared.end(),
                                 [&](const auto &each) { return fields(each) == fields(flag); });
  return twin != declared.end() ? &*twin : &declared.emplace_back(std::move(flag));
}

template <typename T>
const T &flag_value(const detail::flag_data &flag) {
  const auto *held = std::get_if<T>(model::find_value(model::flag_values(), flag.name));
  if (held == nullptr) {
    throw std::logic_error{fmt::format(
        "The flag --{} has no value; declare it at namespace scope, and read it in a benchmark or "
        "a fixture, once the command line is parsed.",
        flag.name)};
  }
  return *held;
}

} // namespace

switch_flag::switch_flag(std::string_view name, std::string_view help)
    : m_data{declare_flag({std::string{name}, int64_t{0}, std::string{help}, {}, {}, true})} {}

bool switch_flag::get() const { return flag_value<int64_t>(*m_data) != 0; }

int64_flag::int64_flag(std::string_view name, int64_t fallback, std::string_view help)
    : m_data{declare_flag({std::string{name}, fallback, std::string{help}})} {}

int64_flag::int64_flag(std::string_view name, int64_t fallback, std::string_view help,
                       int64_t least, int64_t most)
    : m_data{declare_flag({std::string{name}, fallback, std::string{help}, {{least, most}}})} {}

int64_t int64_flag::get() const { return flag_value<int64_t>(*m_data); }

float64_flag::float64_flag(std::string_view name, float64_t fallback, std::string_view help)
    : m_data{declare_flag({std::string{name}, fallback, std::string{help}})} {}

float64_flag::float64_flag(std::string_view name, float64_t fallback, std::string_view help,
                           float64_t least, float64_t most)
    : m_data{declare_flag({std::string{name}, fallback, std::string{help}, {{least, most}}})} {}

float64_t float64_flag::get() const { return flag_value<float64_t>(*m_data); }

string_flag::string_flag(std::string_view name, std::string_view fallback, std::string_view help,
                         std::initializer_list<std::string_view> choices)
    : m_data{
          declare_flag({std::string{name}, std::string{fallback}, std::string{help}, std::nullopt,
                        std::vector<std::string>(choices.begin(), choices.end())})} {}

const std::string &string_flag::get() const { return flag_value<std::string>(*m_data); }

const std::deque<detail::flag_data> &model::declared_flags() {
  return the_flag_registry().declared;
}

void model::redeclare_flag(detail::flag_data flag) {
  auto &[declared, values] = the_flag_registry();
  values.remove_value(flag.name);
  const auto earlier = std::find_if(declared.begin(), declared.end(),
                                    [&](const auto &each) { return each.name == flag.name; });
  (earlier != declared.end() ? *earlier : declared.emplace_back()) = std::move(flag);
}

void model::set_flag_values(const named_values &given) {
  auto &registry = the_flag_registry();
  for (const auto &each : registry.declared) {
    registry.values.set_value(each.name, each.fallback);
  }
  registry.values.append(given);
}

const named_values &model::flag_values() { return the_flag_registry().values; }

} // namespace nvbench
