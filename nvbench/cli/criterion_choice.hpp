// How `--stopping-criterion` and the criteria's parameters together choose a criterion.
#pragma once

#include <nvbench/cli/options.hpp>
#include <nvbench/model/criteria.hpp>

#include <string>
#include <vector>

namespace nvbench::cli {

/// The parameters of any registered criterion. Each views `criterion`.
std::vector<model::parameter_row> parameters_of(const std::string &criterion);

/// Throws `usage_error` unless one criterion takes all of the scope's parameters, with their
/// values.
void check_criterion(const scope &given);

/// Sets the criterion and the parameters that it takes. `own` wins over `leading`, which wins over
/// what `target` holds. Throws `usage_error`.
void apply_criterion(const scope &leading, const scope &own, model::settings &target);

} // namespace nvbench::cli
