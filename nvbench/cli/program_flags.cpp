#include <nvbench/cli/program_flags.hpp>

#include <nvbench/cli/refusal.hpp>
#include <nvbench/cli/text.hpp>
#include <nvbench/cli/units.hpp>
#include <nvbench/model/choices.hpp>
#include <nvbench/model/user_flags.hpp>

#include <fmt/ranges.h>

namespace nvbench::cli {
namespace {

void add_context(options &parsed, const std::string &text) {
  constexpr std::size_t most_keys = 1000;
  const auto equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) {
    refuse("it needs a key and a value; write it as commit=3f2a1c");
  }
  parsed.user_context.set_string(text.substr(0, equals), text.substr(equals + 1));
  if (parsed.user_context.get_size() > most_keys) {
    refuse("a run may have up to {} keys", most_keys);
  }
}

void check_flag_value(const detail::flag_data &declared, const model::value &given) {
  if (const auto &range = declared.range;
      range && (given < range->first || given > range->second)) {
    refuse("it is out of range; give {} to {}", model::to_text(range->first),
           model::to_text(range->second));
  }
  if (const auto text = model::to_text(given);
      !declared.choices.empty() && !is_among(text, declared.choices)) {
    refuse("there is no such choice; {}", model::suggest(text, declared.choices));
  }
}

flag program_flag(const detail::flag_data &declared) {
  const auto name = "--" + declared.name;
  if (declared.is_switch) {
    return {{name}, "", declared.help, [&declared](options &parsed, const std::string &) {
              parsed.user_flags.set_int64(declared.name, 1);
            }};
  }
  reading("the default of the program's flag " + shown(declared.name),
          [&] { check_flag_value(declared, declared.fallback); });
  return {{name},
          declared.choices.empty() ? value_name(model::unit::none, declared.fallback)
                                   : fmt::to_string(fmt::join(declared.choices, "|")),
          with_default(declared.help, declared.fallback, model::unit::none),
          [&declared](options &parsed, const std::string &text) {
            auto given = read_value(text, model::unit::none, declared.fallback);
            check_flag_value(declared, given);
            parsed.user_flags.set_value(declared.name, std::move(given));
          }};
}

bool has_flag_named(const flag_group &group, const std::string &name) {
  return std::any_of(group.flags.begin(), group.flags.end(),
                     [&](const flag &each) { return is_among("--" + name, each.names); });
}

} // namespace

flag context_flag() {
  return {{"--context"}, "KEY=VALUE", "Store this with the results. It may repeat.", add_context};
}

void add_program_flags(std::vector<flag_group> &groups) {
  flag_group own{"This program's own", {}};
  for (const auto &declared : model::declared_flags()) {
    const auto &name = declared.name;
    if (!can_be_flag(name)) {
      refuse("The program's flag {} needs a name of letters, digits and dashes, with no dash in "
             "front",
             shown(name));
    }
    if (std::any_of(groups.begin(), groups.end(),
                    [&](const flag_group &each) { return has_flag_named(each, name); })) {
      refuse("The program's flag --{} has the name of a built-in flag; rename it", name);
    }
    if (has_flag_named(own, name)) {
      refuse("The program declares the flag --{} in two ways; rename one", name);
    }
    own.flags.push_back(program_flag(declared));
  }
  if (!own.flags.empty()) {
    groups.insert(groups.begin(), std::move(own));
  }
}

} // namespace nvbench::cli
