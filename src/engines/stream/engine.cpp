// The `stream` engine: the iteration in memory linear in n, first without a guess and then with the
// pairs that earlier runs found likeliest. After each step, votes try to finish from the best
// pairs.
#include "engines/engine.hpp"

#include <cmath>

#include "control/team.hpp"
#include "engines/frontier.hpp"
#include "engines/stream/iteration.hpp"
#include "model/worth.hpp"
#include "refine/stages.hpp"
#include "refine/votes.hpp"

namespace corrmatch {
namespace stream {
namespace {

/// A given ρ is held in this range.
constexpr double least_rho = 0.6;
constexpr double most_rho = 0.75;
/// A run goes on while its lists gain this share of belief in two steps.
constexpr double least_growth = 0.02;
constexpr int most_steps = 40;
constexpr int usual_steps = 12;
/// Votes start when this share of the vertices has pairs of this belief. From false ones they are
/// slow.
constexpr double least_share = 0.02;
constexpr double least_belief = 0.3;
/// Votes have spread when this share of A's edges is common.
constexpr double spread_overlap = 0.25;
constexpr std::int64_t noted_pairs = 64;

/// The share of the true pairs that the lists expect to hold.
double expected_share(const Lists& lists, const Problem& problem) {
  double sum = 0;
  for (int level = 0; level < Entry::levels; ++level)
    sum += static_cast<double>(lists.counts[level]) * Entry::belief(level, problem.b.size());
  return sum / problem.a.size();
}

class Stream final : public Engine {
 public:
  using Engine::Engine;

  std::vector<Candidate> next_round() override {
    if (round_size_ == 0) {
      round_size_ = 1;
      return {{}};
    }
    return frontier_.take(std::exchange(round_size_, 2 * round_size_));
  }

  Attempt run(const Candidate& candidate, Random& /*random*/) override {
    Attempt attempt;
    const auto figures = refine::stage("iterating", attempt.matching, [&] {
      attempt = iterate(candidate);
      return refine::Figures{attempt.finished ? 1.0 : 0.0};
    });
    attempt.finished =
        problem_.profile.random && problem_.a.size() > 3000;  // Or assignment finishes it.
    if (!attempt.finished) return attempt;
    if (figures.front() > 0) {
      attempt.matching = refine::complete(problem_, std::move(attempt.matching));
    } else {
      attempt.matching = refine::fill(problem_, std::move(attempt.matching));
    }
    return attempt;
  }

  void observe(const Candidate& candidate, std::span<const double> note) override {
    Frontier::Ranking ranking;
    for (std::size_t k = 0; k + 2 < note.size(); k += 3) {
      if (note[k] >= 0 && note[k] < problem_.a.size() && note[k + 1] >= 0 &&
          note[k + 1] < problem_.b.size())
        ranking.push_back(
            {static_cast<Vertex>(note[k]), static_cast<Vertex>(note[k + 1]), note[k + 2]});
    }
    if (std::ssize(candidate.seeds) < settings_.seed_length.value_or(noted_pairs))
      frontier_.extend(candidate.seeds, std::move(ranking));
  }

 private:
  /// The attempt is `finished` if the votes have spread.
  Attempt iterate(const Candidate& candidate) {
    if (!team::all(features_.a != nullptr)) features_ = pair_features(problem_);
    const double rho = std::clamp(settings_.rho.value_or(assumed_rho), least_rho, most_rho);
    Iteration iteration(problem_, features_, rho, problem_.seeded(candidate.seeds));
    Attempt attempt;
    std::vector<double> shares;
    for (int step = 0; step < most_steps; ++step) {
      iteration.step();
      auto likeliest = likeliest_pairs(iteration.lists(), problem_.a.size() / 4 + noted_pairs,
                                       problem_.b.size());
      for (std::size_t k = 0; step == 1 && k < std::min<std::size_t>(noted_pairs, likeliest.size());
           ++k)
        attempt.note.insert(attempt.note.end(),
                            {1.0 * likeliest[k].a, 1.0 * likeliest[k].b, likeliest[k].score});
      std::erase_if(likeliest, [](const ScoredPair& pair) { return pair.score < least_belief; });
      std::vector<Pair> pairs = candidate.seeds;
      for (const ScoredPair& pair : likeliest) pairs.push_back({pair.a, pair.b});
      attempt.matching = problem_.seeded(pairs);
      refine::offer("iterating", attempt.matching);

      if (static_cast<double>(count_pairs(attempt.matching)) >= least_share * problem_.a.size()) {
        Matching voted = refine::percolate(problem_, attempt.matching);
        const auto overlap = static_cast<double>(worth(problem_, voted).overlap);
        if (overlap > spread_overlap * static_cast<double>(problem_.a.edges()))
          return {std::move(voted), true, std::move(attempt.note)};
      }
      shares.push_back(expected_share(iteration.lists(), problem_));
      if (!team::all(step < 4 || shares[step] > (1 + least_growth) * shares[step - 2])) break;
    }

    return attempt;
  }

  FeaturePair features_;
  Frontier frontier_;
  std::size_t round_size_ = 0;
};

Cost cost(const Problem& problem, const Settings& /*settings*/) {
  const double n = problem.b.size();
  const double seconds =
      usual_steps * problem.a.size() * n * (3e-9 + 3e-11 * problem.profile.mean_degree()) +
      feature_seconds(problem);
  // Three lists while they are pooled, a panel for each of a few threads, and B's features again.
  const double bytes_per_vertex =
      3.0 * sizeof(Entry) * static_cast<double>(list_length(problem)) +
      4.0 * lanes * static_cast<double>(problem.objective.terms.size()) + 400;
  return {.bytes = bytes_per_vertex * n + feature_bytes(problem),
          .seconds_each = seconds,
          .remarks = {"It keeps only the likeliest pairs, and a team of ranks shares its rows."},
          .refusal =
              n > Entry::most_columns ? "the stream engine takes at most 16,777,216 vertices" : "",
          .seconds_shared = seconds};
}

}  // namespace
}  // namespace stream

const Algorithm algorithms::stream{stream::cost, create_engine<stream::Stream>};

}  // namespace corrmatch
