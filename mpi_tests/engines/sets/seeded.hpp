// Correlated pairs with some true pairs given as seeds.
#pragma once

#include <cstdint>
#include <vector>

#include "corrmatch/match.hpp"
#include "graph/models.hpp"
#include "model/worth.hpp"

namespace corrmatch::test {

struct Seeded {
  Input input;
  Problem problem;
  Matching truth;
  std::vector<Pair> true_pairs;
  Settings settings;

  Seeded(Vertex n, double degree, double rho, int seeds, std::uint64_t seed) {
    Instance instance = correlated_pair(n, degree, rho, seed);
    if (make_problem({instance.a, instance.b}).swapped) {  // One truth serves input and problem.
      instance = {instance.b, instance.a, inverse(instance.truth, n)};
    }
    truth = instance.truth;
    for (Vertex u = 0; u < n; ++u) true_pairs.push_back({u, truth[u]});
    input = {instance.a, instance.b, {true_pairs.begin(), true_pairs.begin() + seeds}};
    problem = make_problem(input);
    settings.engine = "sets";
    settings.rho = rho;
    settings.threads = 1;
  }
};

}  // namespace corrmatch::test
