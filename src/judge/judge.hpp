// Judging a whole matching, from the two graphs alone.
#pragma once

#include <cstdint>
#include <vector>

#include "corrmatch/judgement.hpp"
#include "corrmatch/settings.hpp"
#include "model/problem.hpp"

namespace corrmatch::judge {

/// The verdict in time linear in the edges, for each candidate of a search.
Verdict standing(const Problem& problem, const Matching& matching, std::int64_t overlap);

struct Assessment {
  Judgement judgement;
  std::vector<float> confidence;         ///< For each vertex of A.
  std::vector<ScoredPair> alternatives;  ///< By vertex of A, likeliest first.
};

/// `leaders` are the matchings of the best candidates, best first, before polishing.
Assessment assess(const Problem& problem, const Matching& matching,
                  const std::vector<Matching>& leaders, const Settings& settings);

}  // namespace corrmatch::judge
