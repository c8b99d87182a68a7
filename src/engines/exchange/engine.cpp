// The engine for `--objective s3`: simulated annealing from a random match. Each candidate takes
// twice as long as the last, up to a bound, since one slow cooling beats many quick ones.
#include "engines/engine.hpp"

#include "refine/stages.hpp"
#include "refine/symmetric_score.hpp"

namespace corrmatch {
namespace exchange {
namespace {

/// In edges. Above it, hardly any structure lasts.
constexpr double warmth = 1;
constexpr std::int32_t most_doublings = 12;

std::int64_t moves(const Problem& problem, std::int32_t variant) {
  const double first = std::min(4e3 * problem.a.size(), 2e8);
  return static_cast<std::int64_t>(std::ldexp(first, std::min(variant, most_doublings)));
}

class Exchange final : public Engine {
 public:
  using Engine::Engine;

  std::vector<Candidate> next_round() override {
    std::vector<Candidate> round(std::clamp(planned_ - most_doublings, 2, 1024));
    for (Candidate& candidate : round) candidate.variant = planned_++;
    return round;
  }

  Attempt run(const Candidate& candidate, Random& random) override {
    Matching matching;
    refine::change("exchanging", matching, [&](const Matching&) {
      std::vector<Pair> pairs = problem_.leads();
      pairs.insert(pairs.end(), candidate.seeds.begin(), candidate.seeds.end());
      Matching start = problem_.seeded(pairs);
      std::vector<Vertex> free = free_vertices(problem_.b.size(), pairs_of(start), &Pair::b);
      random.shuffle(free);
      for (Vertex& partner : start) {
        if (partner != no_vertex) continue;
        partner = free.back();
        free.pop_back();
      }
      return refine::anneal_symmetric_score(problem_, std::move(start),
                                            moves(problem_, candidate.variant), warmth, random);
    });
    return {std::move(matching), true};
  }

 private:
  std::int32_t planned_ = 0;
};

Cost cost(const Problem& problem, const Settings& /*settings*/) {
  const double n = problem.b.size();
  Cost result{.bytes = std::min(n * n / 8, 1.4e8) + 40 * n,
              .remarks = {"It anneals the score S³ by exchanges."}};
  for (std::int32_t variant = 0; variant <= most_doublings; ++variant)
    result.seconds_first.push_back((3e-8 + 2e-9 * problem.profile.a.mean_degree) *
                                   static_cast<double>(moves(problem, variant)));
  result.seconds_each = result.seconds_first.back();
  return result;
}

}  // namespace
}  // namespace exchange

const Algorithm algorithms::exchange{exchange::cost, create_engine<exchange::Exchange>};

}  // namespace corrmatch
