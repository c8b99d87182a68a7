// φ(u) − φ(0) is tabulated by integrating φ′, which Plackett's identity gives in closed form. That
// keeps its relative accuracy at the paper's threshold, where φ(0) is 10⁻⁴⁶.
#include "engines/sets/threshold.hpp"

#include <algorithm>
#include <boost/math/quadrature/gauss.hpp>
#include <cmath>
#include <numbers>

namespace corrmatch::sets {
namespace {

/// Enough for four digits at the threshold 10, and six at 1.
constexpr int steps = 1024;
constexpr double step = std::numbers::pi / 2 / steps;

}  // namespace

Threshold::Threshold(double level)
    : level_(level), density_(std::erfc(level / std::numbers::sqrt2)) {
  const auto slope = [square = level * level](double angle) {
    const double u = std::sin(angle);
    return (std::exp(-square / (1 + u)) - std::exp(-square / (1 - u))) / std::numbers::pi;
  };
  log_ratio_.push_back(std::log(iota_lower()));
  double sum = 0;
  for (int i = 1; i <= steps; ++i) {
    sum += boost::math::quadrature::gauss<double, 7>::integrate(slope, (i - 1) * step, i * step);
    log_ratio_.push_back(std::log(sum) - 2 * std::log(std::sin(i * step)));
  }
}

double Threshold::iota_lower() const {
  return level_ * level_ * std::exp(-level_ * level_) / std::numbers::pi;
}

double Threshold::excess(double u) const {
  u = std::min(std::abs(u), 1.0);
  const double position = std::asin(u) / step;
  const int i = std::min(static_cast<int>(position), steps - 1);
  return u * u * std::exp(log_ratio_[i] + (position - i) * (log_ratio_[i + 1] - log_ratio_[i]));
}

}  // namespace corrmatch::sets
