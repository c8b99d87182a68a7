#include "model/objective.hpp"

#include <cmath>
#include <limits>

namespace corrmatch {

namespace {

/// A few weights far above all others, such as a stand-in for infinity, would decide a match alone.
/// Returns the greatest size below them.
float greatest_sane(const Adjacency& rows) {
  constexpr std::size_t few = 10;  // One weight in this many.
  constexpr float far = 1000;
  std::vector<float> sizes(rows.weights.size());
  std::ranges::transform(rows.weights, sizes.begin(), [](float w) { return std::abs(w); });
  const auto top = sizes.end() - static_cast<std::ptrdiff_t>(sizes.size() / few + 1);
  std::ranges::nth_element(sizes, top);
  std::sort(top, sizes.end());
  const auto gap = std::adjacent_find(
      top, sizes.end(), [](float low, float high) { return low > 0 && high / far > low; });
  return gap == sizes.end() ? sizes.back() : *gap;
}

}  // namespace

// Rounding to 8 bits hides the rounding of the user's numbers, so that a constant factor changes
// nothing.
Adjacency tempered(const Adjacency& rows, double power) {
  if (rows.weights.empty()) return rows;
  const double most = power < 1 ? greatest_sane(rows) : std::numeric_limits<double>::max();
  const auto square = [&](double weight) {
    const double size = std::min(std::abs(weight), most);
    return power == 0.5 ? size : std::pow(size, 2 * power);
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
