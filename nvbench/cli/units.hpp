// How the value of a setting or of a criterion's parameter is typed, checked and shown.
#pragma once

#include <nvbench/model/setting_table.hpp>
#include <nvbench/model/value.hpp>

#include <string>
#include <string_view>

namespace nvbench::cli {

/// The value to store, of the type of `like`. Throws `usage_error`, with a clause.
model::value read_value(std::string_view text, model::unit typed_as, const model::value &like);

/// What the help calls such a value: `SECONDS`.
std::string value_name(model::unit typed_as, const model::value &like);

/// A stored value as it would be typed: `75%` for 0.75.
std::string typed_text(const model::value &stored, model::unit typed_as);

} // namespace nvbench::cli
