// The half of `grow` for networks with hubs or clusters: match the hubs alone as a small dense
// problem, keep the surest pairs, and spread them by votes. Candidates are cores of different
// sizes, after one that spreads from the user's leads.
#include "engines/engine.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "engines/anneal/annealing.hpp"
#include "engines/anneal/repair.hpp"
#include "graph/rows.hpp"
#include "refine/stages.hpp"
#include "refine/votes.hpp"

namespace corrmatch {
namespace hubs {
namespace {

/// Each of the first two suits most networks, so the opening has both.
constexpr std::array core_sizes{500, 1000, 250, 1500};
/// From here a candidate takes so long that the second waits for the verdict on the first.
constexpr std::int64_t many_edges = 2'000'000;
/// Of the core. Its rim differs between the graphs, and matches badly.
constexpr double kept_share = 0.2;
/// The density from which a core's own edges say too little.
constexpr double crowded = 0.4;
/// Added to the union, so that a few common edges prove little.
constexpr double doubt = 3;

/// From `first_core` on, a variant counts the cores.
enum Variant : std::int32_t { from_pairs, first_core };

/// The Jaccard index of a pair's neighbourhoods.
double agreement(const Problem& problem, const Matching& matching, Vertex u) {
  const Adjacency& a = problem.a.skeleton;
  const Adjacency& b = problem.b.skeleton;
  const double common = common_neighbours(a, b, matching, {u, matching[u]});
  return common / (a.degree(u) + b.degree(matching[u]) - common + doubt);
}

/// How unlike the hubs' degrees in the whole graphs are, as evidence against their pairs.
std::vector<ScoredPair> by_whole_degrees(const Problem& problem, const std::vector<Vertex>& rows,
                                         const std::vector<Vertex>& columns) {
  const double ratio = problem.profile.a.mean_degree / problem.profile.b.mean_degree;
  std::vector<ScoredPair> scores;
  for (Vertex u = 0; u < std::ssize(rows); ++u) {
    for (Vertex v = 0; v < std::ssize(columns); ++v) {
      const double gap = std::sqrt(problem.a.skeleton.degree(rows[u])) -
                         std::sqrt(ratio * problem.b.skeleton.degree(columns[v]));
      scores.push_back({u, v, -std::log1p(gap * gap)});
    }
  }
  return scores;
}

/// Anneals the vertices of greatest degree, and returns the pairs that agree best, surest first.
std::vector<Pair> surest_hubs(const Problem& problem, Vertex size, Random& random) {
  std::vector<Vertex> rows = by_degree(problem.a.skeleton);
  std::vector<Vertex> columns = by_degree(problem.b.skeleton);
  rows.resize(size);
  columns.resize(size);
  Problem core = subproblem(problem, rows, columns);
  // The greatest hubs are then all joined to each other, and those edges cannot tell them apart.
  if (core.profile.a.density > crowded)
    core = core.with_evidence(by_whole_degrees(problem, rows, columns));
  const Matching matching = anneal::anneal(core, core.seeded(), {}, random);

  std::vector<ScoredPair> scored(size);
  for (Vertex u = 0; u < size; ++u) {
    scored[u] = {rows[u], columns[matching[u]], agreement(core, matching, u)};
  }
  sort_by_score(scored);
  scored.resize(static_cast<std::size_t>(kept_share * (size - 1)) + 1);
  return first_come(scored, problem.a.size(), problem.b.size());
}

class Hubs final : public Engine {
 public:
  using Engine::Engine;

  std::vector<Candidate> next_round() override {
    std::vector<Candidate> round;
    if (cores_ == 0 && !problem_.leads().empty()) round.push_back({from_pairs});
    const int count = std::max(cores_, problem_.a.edges() > many_edges ? 1 : 2);
    for (int k = 0; k < count; ++k) round.push_back({first_core + cores_++});
    return round;
  }

  Attempt run(const Candidate& candidate, Random& random) override {
    Matching matching;
    refine::change("matching the hubs", matching, [&](const Matching&) {
      if (candidate.variant < first_core)
        return problem_.seeded(candidate.seeds.empty() ? problem_.leads() : candidate.seeds);
      const Vertex size = core_sizes[(candidate.variant - first_core) % core_sizes.size()];
      return problem_.seeded(surest_hubs(problem_, std::min(size, problem_.a.size()), random));
    });
    return {anneal::touch_up(problem_, refine::spread(problem_, std::move(matching)), random),
            true};
  }

 private:
  std::int32_t cores_ = 0;
};

Cost cost(const Problem& problem, const Settings& /*settings*/) {
  const auto arcs = static_cast<double>(problem.a.skeleton.arcs() + problem.b.skeleton.arcs());
  return {.bytes = 100.0 * problem.b.size() + 4e7,
          .seconds_each = 1 + 5e-6 * arcs,
          .remarks = {"It anneals the vertices of greatest degree, and spreads by votes."},
          .seconds_shared = 3e-6 * arcs};
}

}  // namespace
}  // namespace hubs

const Algorithm algorithms::hubs{hubs::cost, create_engine<hubs::Hubs>};

}  // namespace corrmatch
