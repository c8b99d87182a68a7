// The engine for graphs with geometry: meshes, nearest neighbours, small worlds and roads. It races
// guesses of two neighbouring pairs, grows the winner over the graphs, and mends the seams by
// growing the doubtful places again. Later candidates race more guesses.
#include "engines/engine.hpp"

#include "engines/anneal/repair.hpp"
#include "engines/mesh/egos.hpp"
#include "engines/mesh/patch.hpp"
#include "engines/mesh/race.hpp"
#include "model/worth.hpp"
#include "refine/doubt.hpp"
#include "refine/local_search.hpp"
#include "refine/recombine.hpp"
#include "refine/stages.hpp"
#include "refine/votes.hpp"

namespace corrmatch {
namespace mesh {
namespace {

/// Other variants count the races.
constexpr std::int32_t from_leads = -1;
constexpr std::int32_t from_egos = -2;
/// The share of the vertices that a mending frees, in turn.
constexpr std::array freed_shares{0.95, 0.5, 0.2};
constexpr double perfect = std::numeric_limits<double>::infinity();
constexpr int most_mendings = 24;
/// Mending ends after a turn of all shares that closes less than this share of the gap to a perfect
/// match.
constexpr double little = 0.01;

double pairs_of_neighbours(const Problem& problem) {
  return std::max(problem.profile.b.squared_degrees / problem.b.size(), 16.0);
}

std::size_t first_roots(const Problem& problem) {
  const double effort = 4e4 * (1 + problem.b.size() / 1e4);
  return static_cast<std::size_t>(std::clamp(effort / pairs_of_neighbours(problem), 16.0, 8192.0));
}

class Mesh final : public Engine {
 public:
  using Engine::Engine;

  std::vector<Candidate> next_round() override {
    std::vector<Candidate> round;
    if (planned_ == 0 && !problem_.leads().empty()) round.push_back({from_leads});
    if (planned_ == 0 && is_piece(problem_)) {
      planned_ = 1;
      round.push_back({from_egos});
      return round;
    }
    for (std::int32_t k = std::clamp(planned_, 1, 1024); k > 0; --k) round.push_back({planned_++});
    return round;
  }

  Attempt run(const Candidate& candidate, Random& random) override {
    Matching matching;

    const auto pairs = refine::stage("guessing", matching, [&] {
      matching = problem_.seeded(start(candidate));
      return refine::Figures{static_cast<double>(count_pairs(matching))};
    });
    if (pairs.front() == 0 && candidate.variant == from_egos) return {};
    refine::change("growing", matching, [&](const Matching& kept) { return grown(kept, 0); });
    double gain = 0;
    for (int round = 0; round < most_mendings; ++round) {
      const std::size_t turn = round % freed_shares.size();
      gain += refine::stage("mending", matching, [&] {
                return refine::Figures{mend(matching, freed_shares[turn], random)};
              }).front();
      if (gain == perfect) break;
      if (turn + 1 == freed_shares.size() && std::exchange(gain, 0) < little) break;
    }
    return {anneal::touch_up(problem_, std::move(matching), random), true};
  }

 private:
  const Likeness& likeness() { return likeness_ ? *likeness_ : likeness_.emplace(problem_); }

  std::vector<Pair> start(const Candidate& candidate) {
    if (!candidate.seeds.empty()) return candidate.seeds;
    if (candidate.variant == from_leads) return problem_.leads();
    if (candidate.variant == from_egos) return same_egos(problem_);
    const std::size_t count = first_roots(problem_);
    const std::size_t skipped = count * candidate.variant;
    const std::vector<ScoredPair> roots = likeness().likeliest(skipped + count);
    return race(problem_, likeness(), std::span(roots).last(std::min(count, roots.size())));
  }

  /// A whole matching around the pairs of `kept`.
  Matching grown(const Matching& kept, std::uint64_t luck) {
    Patch patch(problem_, likeness());
    patch.begin(pairs_of(kept), luck);
    patch.grow(kept.size());
    return refine::climb(problem_, refine::complete(problem_, patch.matching()));
  }

  /// Returns the share of the gap to a perfect match that it closed.
  double mend(Matching& matching, double share, Random& random) {
    const Worth before = worth(problem_, matching);
    if (problem_.counts_edges() && before.overlap == problem_.a.edges()) return perfect;
    const auto count = static_cast<Vertex>(share * problem_.a.size());
    Matching other = grown(refine::without_doubtful(problem_, matching, count), random.bits());
    if (worth(problem_, other).objective >= before.objective) std::swap(matching, other);
    matching = refine::recombine(problem_, std::move(matching), std::move(other));
    const std::int64_t gap = std::min(problem_.a.edges(), problem_.b.edges()) - before.overlap;
    return (worth(problem_, matching).objective - before.objective) / static_cast<double>(gap + 1);
  }

  std::optional<Likeness> likeness_;
  std::int32_t planned_ = 0;
};

Cost cost(const Problem& problem, const Settings& /*settings*/) {
  const double each = pairs_of_neighbours(problem);
  return {
      .bytes = 200.0 * problem.b.size(),
      .seconds_each =
          1e-5 * each * static_cast<double>(first_roots(problem)) + 2e-6 * each * problem.a.size(),
      .remarks = {"It races guesses of neighbouring pairs, grows the best, and mends the seams."}};
}

}  // namespace
}  // namespace mesh

const Algorithm algorithms::mesh{mesh::cost, create_engine<mesh::Mesh>};

}  // namespace corrmatch
