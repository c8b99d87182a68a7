// The `grow` engine: finds a few true pairs and spreads them by votes, in memory linear in the
// edges.
//
// Graphs without hubs take the tree route. Its opening tries the user's hints and the likeliest
// guesses in one candidate, so that only one rank spreads a match. Later candidates try one guess
// each. Other graphs take the hub route, whose candidates are cores of different sizes.
#include "engines/engine.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "engines/grow/hub_route.hpp"
#include "engines/grow/tree_route.hpp"
#include "graph/likeness.hpp"
#include "refine/votes.hpp"

namespace corrmatch::grow {
namespace {

constexpr double assumed_rho = 0.76;  // Near the hardest that it solves. Easier pairs lose little.
constexpr double least_rho = 0.65;    // A given rho is held in this range: lower ones never sprout,
constexpr double most_rho = 0.85;     // and higher ones trust the profiles too much.
constexpr std::size_t opening_guesses = 256;  // Enough for a true one, wherever it would sprout.
constexpr double guess_seconds = 2;           // Estimated, for the later guesses of a default run.
constexpr std::array core_sizes{500, 1000, 250,
                                1500};  // Each of the first two suits most networks.
constexpr Vertex large = 3000;         // Above it, the engines with matrices of all pairs are slow.
constexpr Vertex mid_sized = 700;      // Below it, the core is the whole graph.
constexpr Vertex dense_finish = 1400;  // Up to it, the search's assignment is cheap, and exact.

/// A candidate's variant. From `first_core` on, it counts the runs of the hub route.
enum Variant : std::int32_t { from_pairs = 0, first_core = 1 };

bool takes_trees(const Problem& problem) {
  return suits_tree_model(problem.a.skeleton) && suits_tree_model(problem.b.skeleton);
}

/// Like `Problem::model_like`, but at any two sizes.
bool is_random(const Problem& problem) {
  return problem.model_like ||
         (looks_random(problem.a.skeleton) && looks_random(problem.b.skeleton));
}

bool takes_hubs(const Problem& problem) { return !is_random(problem) || !takes_trees(problem); }

bool has_hints(const Problem& problem) {
  return !problem.seeds.empty() || problem.start.arcs() > 0 || problem.similarity.arcs() > 0;
}

/// The seeds, then each vertex's best partner by the soft start and by similarity, likeliest first.
std::vector<Pair> hints(const Problem& problem) {
  std::vector<Pair> pairs = problem.seeds;
  for (const Adjacency* scores : {&problem.start, &problem.similarity}) {
    std::vector<ScoredPair> best;
    for (Vertex u = 0; u < scores->size() && scores->arcs() > 0; ++u) {
      ScoredPair top;
      for (std::size_t arc = scores->offsets[u]; arc < scores->offsets[u + 1]; ++arc) {
        if (scores->weight(arc) > top.score) top = {u, scores->targets[arc], scores->weight(arc)};
      }
      if (top.a != no_vertex) best.push_back(top);
    }
    std::ranges::stable_sort(best, std::greater{}, &ScoredPair::score);
    for (const ScoredPair& pair : best) pairs.push_back({pair.a, pair.b});
  }
  return pairs;
}

class Grow final : public Engine {
 public:
  Grow(const Problem& problem, const Settings& settings)
      : problem_(problem),
        settings_(settings),
        trees_(takes_trees(problem)),
        hubs_(takes_hubs(problem)) {}

  std::int64_t begin_round(const Context& context) override {
    round_.clear();
    if (rounds_ == 0 && (trees_ || has_hints(problem_))) round_.push_back({from_pairs});
    if (hubs_) {
      const int count = rounds_ > 0 ? cores_ : (problem_.a.size() > large ? 2 : 1);
      for (int k = 0; k < count; ++k) round_.push_back({first_core + cores_++});
    }
    if (rounds_ > 0 && trees_) plan_guesses(context);
    ++rounds_;
    return std::ssize(round_);
  }

  Candidate candidate(std::int64_t position) const override { return round_[position]; }

  Attempt run(const Candidate& candidate, const Context& context) override {
    if (candidate.variant != from_pairs || !trees_) {
      const std::vector<Pair> pairs = first_pairs(candidate, context);
      return {refine::spread(problem_, refine::first_come(problem_, pairs), context.poll), true};
    }
    Matching matching =
        candidate.seeds.empty() ? open(context) : try_guesses(candidate.seeds, context);
    if (matching.empty()) return {};
    if (hubs_) return {refine::spread(problem_, std::move(matching), context.poll), true};
    return {refine::complete(problem_, std::move(matching), context.poll),
            problem_.b.size() > dense_finish};
  }

 private:
  TreeRoute& tree_route() {
    if (!tree_route_) {
      tree_route_.emplace(problem_,
                          std::clamp(settings_.rho.value_or(assumed_rho), least_rho, most_rho));
    }
    return *tree_route_;
  }

  /// Doubles the guesses tried. A candidate of several guesses succeeds if any of them does.
  void plan_guesses(const Context& context) {
    const auto length = static_cast<std::size_t>(settings_.seed_length.value_or(1));
    if (length == 0) return;
    tree_route().guesses(opening_guesses,
                         context.poll);  // Every rank lists them in the same steps.
    const auto guesses = tree_route().guesses(guessed_ + std::max(guessed_, length), context.poll);
    for (; guessed_ + length <= guesses.size(); guessed_ += length) {
      const auto sequence = guesses.subspan(guessed_, length);
      round_.push_back({from_pairs, {sequence.begin(), sequence.end()}});
    }
  }

  Matching open(const Context& context) {
    if (has_hints(problem_)) {
      Matching matching = tree_route().from_hints(hints(problem_), context.poll);
      if (!matching.empty()) return matching;
    }
    return try_guesses(tree_route().guesses(opening_guesses, context.poll), context);
  }

  Matching try_guesses(std::span<const Pair> guesses, const Context& context) {
    for (const Pair root : guesses) {
      Matching matching = tree_route().from_guess(root, context.poll);
      if (!matching.empty()) return matching;
    }
    return {};
  }

  std::vector<Pair> first_pairs(const Candidate& candidate, const Context& context) const {
    if (candidate.variant == from_pairs)
      return candidate.seeds.empty() ? hints(problem_) : candidate.seeds;
    Random random(settings_.seed, context.stream);
    const Vertex core_size = core_sizes[(candidate.variant - first_core) % core_sizes.size()];
    return surest_hubs(problem_, core_size, random, context.poll);
  }

  const Problem& problem_;
  const Settings& settings_;
  bool trees_;
  bool hubs_;
  std::optional<TreeRoute> tree_route_;
  std::vector<Candidate> round_;
  int rounds_ = 0;
  std::int32_t cores_ = 0;
  std::size_t guessed_ = opening_guesses;
};

int priority(const Problem& problem) {
  const Vertex size = problem.a.size();
  if (is_random(problem)) return size > large ? 60 : 0;
  return size > mid_sized ? 45 : 0;
}

Fit fit(const Problem& problem, const Settings& /*settings*/) {
  const auto arcs = static_cast<double>(problem.a.skeleton.arcs() + problem.b.skeleton.arcs());
  Fit result{.priority = priority(problem), .bytes = 100.0 * problem.b.size() + 4e7};
  if (takes_hubs(problem)) {
    result.budget = std::ssize(core_sizes) + (takes_trees(problem) || has_hints(problem) ? 1 : 0);
    result.seconds_each = 1 + 5e-6 * arcs;
    result.remarks.emplace_back(
        "It anneals the vertices of greatest degree, and spreads by votes.");
  } else {
    result.seconds_each =
        1e-3 + 1e-6 * mean_degree(problem.a.skeleton) * mean_degree(problem.b.skeleton);
    result.budget = 1 + static_cast<std::int64_t>(guess_seconds / result.seconds_each);
    result.remarks.emplace_back(
        "It guesses one pair, sprouts a match around it, and spreads by votes.");
  }
  if (takes_trees(problem)) result.bytes += TreeRoute::sprout_bytes(problem);
  return result;
}

std::unique_ptr<Engine> create(const Problem& problem, const Settings& settings) {
  return std::make_unique<Grow>(problem, settings);
}

}  // namespace

EngineKind kind() { return {"grow", fit, create}; }

}  // namespace corrmatch::grow
