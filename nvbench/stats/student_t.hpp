#pragma once

namespace nvbench::stats {

/// The chance that a Student t variable is at most `t`. Degrees of freedom need not be whole.
/// Throws std::invalid_argument unless they are positive.
[[nodiscard]] double student_t_cdf(double t, double degrees_of_freedom);

/// The inverse of student_t_cdf. Throws std::invalid_argument unless 0 < probability < 1.
[[nodiscard]] double student_t_quantile(double probability, double degrees_of_freedom);

} // namespace nvbench::stats
