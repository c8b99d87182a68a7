// Random inputs with every combination of direction, weights, layers and similarity.
#pragma once

#include "support/instances.hpp"

namespace corrmatch::test {

/// The bits of a `features` mask.
enum Feature { directed = 1, weighted = 2, layered = 4, scored = 8, all_features = 15 };

/// Edges with `features` given at random. One weight in ten is negative.
inline Graph decorated(EdgeList list, int features, Random& random) {
  list.directed = (features & directed) != 0;
  if ((features & layered) != 0) list.layer_names = {"kin", "work"};
  for (Edge& edge : list.edges) {
    if (random.chance(0.5)) std::swap(edge.from, edge.to);
    if ((features & weighted) != 0) list.weights.push_back(10 * random.uniform() - 1);
    if ((features & layered) != 0) list.layers.push_back(random.below(2));
  }
  return make_graph(std::move(list));
}

inline Graph random_graph(Vertex size, double density, int features, Random& random) {
  EdgeList list{.vertices = size};
  for (Vertex u = 0; u < size; ++u) {
    for (Vertex x = 0; x < size; ++x) {
      if (random.chance(density / 2)) list.edges.push_back({u, x});
    }
  }
  return decorated(std::move(list), features, random);
}

/// Two unrelated graphs.
inline Input random_input(Vertex size_a, Vertex size_b, double density, int features,
                          Random& random) {
  Input input{random_graph(size_a, density, features, random),
              random_graph(size_b, density, features, random)};
  for (Vertex u = 0; u < size_a && (features & scored) != 0; ++u) {
    input.similarity.push_back({u, random.below(size_b), 2 * random.normal()});
  }
  return input;
}

inline Matching random_matching(const Problem& problem, Random& random) {
  Matching matching = random.permutation(problem.b.size());
  matching.resize(problem.a.size());
  return matching;
}

}  // namespace corrmatch::test
