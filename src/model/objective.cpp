#include "model/objective.hpp"

#include <cmath>

namespace corrmatch {

// Rounding to 8 bits hides the rounding of the user's numbers, so that a constant factor changes
// nothing.
Adjacency tempered(const Adjacency& rows, double power) {
  if (rows.weights.empty()) return rows;
  const auto square = [power](double weight) {
    return power == 0.5 ? std::abs(weight) : std::pow(std::abs(weight), 2 * power);
  };
  double total = 0;
  for (const float weight : rows.weights) total += square(weight);
  std::vector<float> weights;
  weights.reserve(rows.weights.size());
  for (const float weight : rows.weights) {
    int exponent = 0;
    const double scaled = total > 0 ? square(weight) * static_cast<double>(rows.arcs()) / total : 1;
    const double fraction = std::round(std::frexp(std::sqrt(scaled), &exponent) * 256) / 256;
    weights.push_back(std::copysign(static_cast<float>(std::ldexp(fraction, exponent)), weight));
  }
  return {rows.offsets, rows.targets, std::move(weights)};
}

Objective make_objective(const Graph& a, const Graph& b, double power) {
  Objective objective{{}, a.directed};
  for (std::size_t i = 0; i < std::min(a.layers.size(), b.layers.size()); ++i) {
    for (Adjacency Layer::*rows : {&Layer::out, &Layer::in}) {
      if (rows == &Layer::in && !a.directed) continue;
      objective.terms.push_back(
          {tempered(a.layers[i].*rows, power), tempered(b.layers[i].*rows, power)});
    }
  }
  return objective;
}

}  // namespace corrmatch
