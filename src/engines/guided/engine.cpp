// The engine for graphs with attributes. A candidate is one run of belief propagation, and later
// ones vary its order and how far it trusts the edges.
#include "engines/engine.hpp"

#include "engines/guided/propagation.hpp"
#include "refine/stages.hpp"
#include "refine/votes.hpp"

namespace corrmatch {
namespace guided {
namespace {

/// The edges of a network are not independent, so their log odds count only this much.
constexpr float network_temper = 0.7F;
constexpr const char* stage_name = "following the attributes";
/// Visits after which there is a best so far, and again whenever they have doubled.
constexpr std::int64_t first_visits = 300'000;
/// A pilot makes no more than those, nor than these and one for each vertex.
constexpr std::int64_t least_pilot_visits = 8000;
/// Each search of the index among the vertices that are left finds some more.
constexpr int last_searches = 3;

/// Gives the rows that no edge places the free partners that their attributes single out.
Matching add_by_attributes(const Problem& problem, Matching matching) {
  const auto& attributes = problem.prior.attributes;
  for (int search = 1; search <= last_searches && attributes; ++search) {
    std::vector<Pair> pairs = pairs_of(matching);
    const auto rows = free_vertices(problem.a.size(), pairs, &Pair::a);
    const auto columns = free_vertices(problem.b.size(), pairs, &Pair::b);
    const double needed = search < last_searches ? static_cast<double>(columns.size()) : 1;
    for (const auto [u, v, ratio] : attributes->likeliest(rows, columns, search)) {
      if (ratio > needed) pairs.push_back({u, v});
    }
    matching = problem.seeded(pairs);
  }
  return matching;
}

class Guided final : public Engine {
 public:
  using Engine::Engine;

  std::vector<Candidate> next_round() override {
    std::vector<Candidate> round(std::clamp(planned_, 1, 1024));
    for (Candidate& candidate : round) candidate.variant = planned_++;
    return round;
  }

  Attempt run(const Candidate& candidate, Random& random) override {
    float temper = problem_.profile.random ? 1 : network_temper;
    if (candidate.variant > 0) temper *= static_cast<float>(0.6 + 0.6 * random.uniform());
    const bool pilot = problem_.prior.attributes && problem_.prior.attributes->is_pilot();
    std::vector<Pair> given = problem_.seeds;
    given.insert(given.end(), candidate.seeds.begin(), candidate.seeds.end());
    Matching matching;
    refine::change(stage_name, matching, [&](const Matching&) {
      Propagation propagation(problem_, given, temper, random);
      if (pilot)
        propagation.advance(std::min(first_visits, least_pilot_visits + problem_.a.size()));
      for (std::int64_t visits = first_visits; !pilot && propagation.advance(visits); visits *= 2)
        refine::offer(stage_name, propagation.matching());
      return propagation.matching();
    });
    if (pilot) return {refine::fill(problem_, std::move(matching)), true};
    refine::change("completing", matching, std::bind_front(add_by_attributes, std::cref(problem_)));
    return {refine::complete(problem_, std::move(matching)), true};
  }

 private:
  std::int32_t planned_ = 0;
};

Cost cost(const Problem& problem, const Settings& /*settings*/) {
  const auto arcs = static_cast<double>(problem.a.skeleton.arcs());
  return {.bytes = Propagation::bytes(problem),
          .seconds_each = 1e-2 + 1e-5 * problem.a.size() +
                          3e-7 * arcs * std::min(problem.profile.b.mean_degree + 10, 200.0),
          .remarks = {"It grows a match from the pairs whose attributes and neighbours agree."}};
}

}  // namespace
}  // namespace guided

const Algorithm algorithms::guided{guided::cost, create_engine<guided::Guided>};

}  // namespace corrmatch
