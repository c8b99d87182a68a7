// Partition crossover. The vertices on which two matchings differ fall into regions that share no
// partner and no common edge, so each region can follow either matching.
#include "refine/recombine.hpp"

#include "graph/matching.hpp"
#include "refine/local_search.hpp"

namespace corrmatch::refine {
namespace {

// One move can free another, but after a few passes hardly any are left.
constexpr int passes = 4;
// Differences of the objective below this are rounding error.
constexpr double rounding = 1e-5;

/// Gives `donor` the pairs of `base` that cost it nothing. Twins that the two ordered differently
/// would otherwise join all regions into one.
Matching align(const Problem& problem, Matching donor, const Matching& base) {
  LocalSearch swaps(problem, std::move(donor));
  for (int pass = 0; pass < passes; ++pass) {
    for (Vertex u = 0; u < problem.a.size(); ++u) {
      const Vertex old = swaps.matching()[u];
      if (old == base[u]) continue;
      const double before = swaps.gained();
      swaps.move(u, base[u]);
      if (swaps.gained() < before - rounding) swaps.move(u, old);
    }
  }
  return swaps.matching();
}

}  // namespace

Matching recombine(const Problem& problem, Matching base, Matching donor) {
  donor = align(problem, std::move(donor), base);
  const Matching base_owners = inverse(base, problem.b.size());
  const Matching donor_owners = inverse(donor, problem.b.size());
  const auto common = [&](const Matching& matching, Vertex u, Vertex x) {
    return problem.b.skeleton.find(matching[u], matching[x]) >= 0;
  };
  LocalSearch swaps(problem, base);
  std::vector<bool> seen(base.size());
  std::vector<Vertex> region;
  const auto join = [&](Vertex u) {
    if (u == no_vertex || seen[u] || base[u] == donor[u]) return;
    seen[u] = true;
    region.push_back(u);
  };
  const auto follow = [&](const Matching& matching) {
    for (const Vertex u : region) {
      if (swaps.matching()[u] != matching[u]) swaps.move(u, matching[u]);
    }
  };
  for (Vertex root = 0; root < problem.a.size(); ++root) {
    region.clear();
    join(root);
    for (std::size_t next = 0; next < region.size();) {
      const Vertex u = region[next++];
      join(base_owners[donor[u]]);
      join(donor_owners[base[u]]);
      for (const Vertex x : problem.a.skeleton.neighbours(u)) {
        if (common(base, u, x) || common(donor, u, x)) join(x);
      }
    }
    const double before = swaps.gained();
    follow(donor);
    if (swaps.gained() <= before + rounding) follow(base);
  }
  return swaps.matching();
}

}  // namespace corrmatch::refine
