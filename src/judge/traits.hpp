// What the judge knows of each edge before it sees a matching. It works on the skeletons: an
// edge's direction, layers and weight become one label, so that a reciprocal arc or a repeated
// layer is never counted as independent evidence.
#pragma once

#include <cstdint>
#include <vector>

#include "model/problem.hpp"

namespace corrmatch::judge {

/// Each vector has an entry for every arc of the skeleton, or is empty when all would be 0.
struct EdgeTraits {
  /// The edge's direction, layers and quantile of weight, as a number common to both graphs.
  std::vector<std::uint8_t> grades;
  /// The logarithm of how much likelier than a random pair its ends were to be joined, given their
  /// degrees and common neighbours. Such an edge is common in many matchings, right or wrong.
  std::vector<float> expectedness;
  /// For each vertex: the part of its edges' mean expectedness that common neighbours cause.
  std::vector<float> clustering;

  int grade(std::size_t arc) const { return grades.empty() ? 0 : grades[arc]; }
  float expected(std::size_t arc) const { return expectedness.empty() ? 0 : expectedness[arc]; }
};

struct Traits {
  EdgeTraits a;
  EdgeTraits b;
  int grades = 1;
  /// Nats for each vertex by which the degrees are more even than chance makes them. Any two
  /// regular graphs, or trees, have that much in common.
  double evenness = 0;
};

/// Takes time linear in the edges.
Traits edge_traits(const Problem& problem);

double log_binomial(double n, double k);

}  // namespace corrmatch::judge
