// Seeded matching by repeated assignment on the counts of matched neighbours. It stands in for the
// paper's Algorithm 1, whose thresholds need far larger graphs. Where a matrix of all pairs would
// be too large, votes take its place.
#include <algorithm>
#include <cmath>
#include <limits>

#include "graph/overlap.hpp"
#include "numeric/assignment.hpp"
#include "numeric/sparse_product.hpp"
#include "refine/gains.hpp"
#include "refine/refine.hpp"
#include "refine/votes.hpp"

namespace corrmatch::refine {
namespace {

using numeric::Matrix;

// A matrix of all pairs is cheap up to this size, or while it is within a multiple of the arcs.
constexpr double cheap_pairs = 1 << 21;
constexpr double cheap_pairs_per_arc = 64;
// Above this density, adding whole rows with vectors beats visiting their entries.
constexpr double dense_rows = 0.06;
// A match that catches on is whole within about eight rounds.
constexpr int max_rounds = 30;
// Rounds in a row without progress before giving up. One alone may be chance.
constexpr int patience = 2;
// Breaks ties for the present partner, so that a finished match is a fixed point. It is left
// out beside similarity, whose scores may differ by less.
constexpr float loyalty = 1.0F / 64;

/// The worth of every pair given a matching, and the assignment that it suggests.
class Counts {
 public:
  explicit Counts(const Problem& problem)
      : problem_(problem), scores_(problem.a.size(), problem.b.size()) {
    if (mean_degree(problem.b.skeleton) > dense_rows * problem.b.size()) {
      images_ = Matrix(problem.a.size(), problem.b.size());
    }
  }

  /// The best partners given `matching`, among the matchings that have the pairs `kept`.
  Matching reassign(const Matching& matching, std::span<const Pair> kept) {
    if (images_.rows() > 0) {
      count_by_rows(matching);
    } else {
      count_by_entries(matching);
    }
    if (problem_.model_like && problem_.plain()) centre(matching);
    for (Vertex u = 0; u < scores_.rows(); ++u) {
      if (problem_.similarity.arcs() > 0) {
      for_each_arc(problem_.similarity, u, [&](Vertex v, float score) { scores_(u, v) += score; });
      } else if (matching[u] != no_vertex) { scores_(u, matching[u]) += loyalty; }
    }
    for (const Pair pair : kept) {
      std::fill_n(scores_.row(pair.a), scores_.columns(), -std::numeric_limits<float>::infinity());
      scores_(pair.a, pair.b) = 0;
    }
    return numeric::assign(scores_);
  }

 private:
  void count_by_entries(const Matching& matching) {
    scores_.fill(0);
    for (Vertex u = 0; u < scores_.rows(); ++u) {
      float* row = scores_.row(u);
      for_each_gain(problem_, &Term::a, &Term::b, matching, u,
                    [row](Vertex v, float amount) { row[v] += amount; });
    }
  }

  void count_by_rows(const Matching& matching) {
    for (std::size_t term = 0; term < problem_.terms.size(); ++term) {
      images_.fill(0);
      for (Vertex x = 0; x < images_.rows(); ++x) {
        if (matching[x] == no_vertex) continue;
        float* row = images_.row(x);
        for_each_arc(transposed(problem_, term).b, matching[x],
                     [row](Vertex v, float weight) { row[v] = weight; });
      }
      numeric::multiply(problem_.terms[term].a, images_, scores_, 1, term == 0 ? 0 : 1);
    }
  }

  /// Subtracts what chance gives each column, or vertices of high degree would attract every row.
  /// A constant in a row changes no assignment.
  void centre(const Matching& matching) {
    const auto density = static_cast<float>(mean_degree(problem_.a.skeleton) / scores_.rows());
    std::vector<float> chance(scores_.columns());
    for (const Vertex y : matching) {
      if (y == no_vertex) continue;
      for (const Vertex v : problem_.b.skeleton.neighbours(y)) chance[v] += density;
    }
    for (Vertex u = 0; u < scores_.rows(); ++u) {
      float* row = scores_.row(u);
      std::transform(row, row + chance.size(), chance.begin(), row, std::minus<>());
    }
  }

  const Problem& problem_;
  Matrix scores_;
  Matrix images_;  ///< Row x is the neighbourhood of x's partner. Empty for sparse graphs.
};

std::vector<Pair> pairs_of(const Matching& matching) {
  std::vector<Pair> pairs;
  for (Vertex u = 0; u < std::ssize(matching); ++u) {
    if (matching[u] != no_vertex) pairs.push_back({u, matching[u]});
  }
  return pairs;
}

/// Puts the user's seeds into a matching, in place of the pairs that contradict them.
void impose_seeds(const Problem& problem, Matching& matching) {
  if (problem.seeds.empty()) return;
  const Matching owners = inverse(matching, problem.b.size());
  for (const Pair seed : problem.seeds) {
    if (owners[seed.b] != no_vertex) matching[owners[seed.b]] = no_vertex;
  }
  for (const Pair seed : problem.seeds) matching[seed.a] = seed.b;
}

}  // namespace

Matching seeded_matching(const Problem& problem, Matching matching,
                         const std::function<void()>& poll) {
  if (matching.empty()) return matching;
  impose_seeds(problem, matching);
  const double pairs = static_cast<double>(problem.a.size()) * problem.b.size();
  const auto arcs = static_cast<double>(problem.a.skeleton.arcs());
  if (pairs > std::max(cheap_pairs, cheap_pairs_per_arc * arcs)) {
    return spread(problem, std::move(matching), poll);
  }

  Counts counts(problem);
  Matching current = matching;
  Matching best;
  double record = -std::numeric_limits<double>::infinity();
  for (int round = 0, idle = 0; round < max_rounds && idle < patience; ++round) {
    poll();
    Matching next = counts.reassign(current, problem.seeds);
    if (next == current && round == 0) return next;
    if (next == current) break;
    current = std::move(next);
    const double objective = worth(problem, current).objective;
    // The overlap of a random match varies by about its square root.
    idle = objective - record > std::sqrt(std::abs(objective)) / 2 ? 0 : idle + 1;
    if (objective > record) {
      record = objective;
      best = current;
    }
  }
  if (record >= worth(problem, matching).objective) return best;
  const std::vector<Pair> given = pairs_of(matching);
  return given.size() == matching.size() ? matching : counts.reassign(matching, given);
}

}  // namespace corrmatch::refine
