// The last improvement of the search's best matchings, within a fixed amount of work.
#include "refine/refine.hpp"
#include "refine/swaps.hpp"

namespace corrmatch::refine {
namespace {

// Arcs that the local search may visit: about a third of a second.
constexpr std::int64_t climb_steps = 50'000'000;
// Beyond this many arcs, that work would reach too few vertices to pay for setting it up.
constexpr std::int64_t most_arcs = 4'000'000;

}  // namespace

Matching polish(const Problem& problem, const std::vector<Matching>& leaders,
                std::uint64_t /*seed*/) {
  if (problem.a.skeleton.arcs() > most_arcs) return leaders.front();
  return climb(problem, leaders.front(), climb_steps);
}

}  // namespace corrmatch::refine
