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
double incomplete_beta(double x, double a, double b, double log_complete) {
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
  return std::exp(a * std::log(x) + b * std::log1p(-x) - log_complete) / (a * fraction);
}

class distribution {
public:
  explicit distribution(double degrees_of_freedom)
      : m_freedom{checked(degrees_of_freedom)}, m_log_beta{log_beta(m_freedom / 2.0, 0.5)} {}

  /// The chance of exceeding |t|.
  [[nodiscard]] double upper_tail(double t) const {
    const double a = m_freedom / 2.0;
    const double x = m_freedom / (m_freedom + t * t);
    if (x < (a + 1.0) / (a + 2.5)) {
      return incomplete_beta(x, a, 0.5, m_log_beta) / 2.0;
    }
    return (1.0 - incomplete_beta(t * t / (m_freedom + t * t), 0.5, a, m_log_beta)) / 2.0;
  }

  [[nodiscard]] double density(double t) const {
    const double log_shape = -(m_freedom + 1.0) / 2.0 * std::log1p(t * t / m_freedom);
    return std::exp(log_shape - m_log_beta) / std::sqrt(m_freedom);
  }

  /// At most the point that `tail` lies beyond, and near it for the 95% intervals of every state.
  [[nodiscard]] double start_for(double tail) const {
    // The first two terms of a series in 1 / freedom, rounded down. The third is positive.
    return tail < 0.02501 && m_freedom >= 1 ? 1.959 + 2.37 / m_freedom : 0.0;
  }

private:
  double m_freedom;
  double m_log_beta;
};

} // namespace

double student_t_cdf(double t, double degrees_of_freedom) {
  const double tail = distribution{degrees_of_freedom}.upper_tail(t);
  return t < 0.0 ? tail : 1.0 - tail;
}

double student_t_quantile(double probability, double degrees_of_freedom) {
  const distribution student{degrees_of_freedom};
  if (std::isnan(probability) || probability <= 0.0 || probability >= 1.0) {
    throw std::invalid_argument{"A probability must lie strictly between 0 and 1."};
  }
  // The tail is convex, so Newton's steps from below rise to the root and never pass it.
  const double tail = std::min(probability, 1.0 - probability);
  double t = student.start_for(tail);
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    const double step = (student.upper_tail(t) - tail) / student.density(t);
    if (step <= tolerance * t) {
      break;
    }
    t += step;
  }
  return probability < 0.5 ? -t : t;
}

} // namespace nvbench::stats
