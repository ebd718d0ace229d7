#include <nvbench/stats/student_t.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace nvbench::stats {
namespace {

/// Past this the distribution is normal to six digits, and differences of lgamma lose theirs.
constexpr double max_degrees_of_freedom = 1e7;
constexpr double tolerance = 1e-13;
constexpr int max_iterations = 2000;

double checked(double degrees_of_freedom) {
  if (std::isnan(degrees_of_freedom) || degrees_of_freedom <= 0.0) {
    throw std::invalid_argument{"Degrees of freedom must be positive."};
  }
  return std::min(degrees_of_freedom, max_degrees_of_freedom);
}

double log_beta(double a, double b) { return std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b); }

/// The regularised incomplete beta function, by its continued fraction. That converges quickly for
/// x < (a + 1) / (a + b + 2).
double incomplete_beta(double x, double a, double b) {
  double fraction = 1.0;
  double numerator_ratio = 1.0;
  double denominator_ratio = 0.0;
  const auto extend = [&](double term) {
    numerator_ratio = 1.0 + term / numerator_ratio;
    denominator_ratio = 1.0 / (1.0 + term * denominator_ratio);
    const double change = numerator_ratio * denominator_ratio;
    fraction *= change;
    return std::abs(change - 1.0);
  };
  for (int step = 0; step < max_iterations; ++step) {
    const double m = step;
    const double base = a + 2.0 * m;
    const double odd = extend(-(a + m) * (a + b + m) * x / (base * (base + 1.0)));
    const double even = extend((m + 1.0) * (b - m - 1.0) * x / ((base + 1.0) * (base + 2.0)));
    if (odd + even < tolerance) {
      break;
    }
  }
  return std::exp(a * std::log(x) + b * std::log1p(-x) - log_beta(a, b)) / (a * fraction);
}

/// The chance of exceeding |t|.
double upper_tail(double t, double freedom) {
  const double a = freedom / 2.0;
  const double x = freedom / (freedom + t * t);
  if (x < (a + 1.0) / (a + 2.5)) {
    return incomplete_beta(x, a, 0.5) / 2.0;
  }
  return (1.0 - incomplete_beta(t * t / (freedom + t * t), 0.5, a)) / 2.0;
}

double density(double t, double freedom) {
  const double log_shape = -(freedom + 1.0) / 2.0 * std::log1p(t * t / freedom);
  return std::exp(log_shape - log_beta(freedom / 2.0, 0.5)) / std::sqrt(freedom);
}

} // namespace

double student_t_cdf(double t, double degrees_of_freedom) {
  const double tail = upper_tail(t, checked(degrees_of_freedom));
  return t < 0.0 ? tail : 1.0 - tail;
}

double student_t_quantile(double probability, double degrees_of_freedom) {
  const double freedom = checked(degrees_of_freedom);
  if (std::isnan(probability) || probability <= 0.0 || probability >= 1.0) {
    throw std::invalid_argument{"A probability must lie strictly between 0 and 1."};
  }
  // The tail is convex, so Newton's steps from zero rise to the root and never pass it.
  const double tail = std::min(probability, 1.0 - probability);
  double t = 0.0;
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    const double step = (upper_tail(t, freedom) - tail) / density(t, freedom);
    if (step <= tolerance * t) {
      break;
    }
    t += step;
  }
  return probability < 0.5 ? -t : t;
}

} // namespace nvbench::stats
