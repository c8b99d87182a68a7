// Judging a whole matching, from the two graphs and the other matchings that a search can find.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "corrmatch/judgement.hpp"
#include "corrmatch/settings.hpp"
#include "judge/trust.hpp"

namespace corrmatch::judge {

/// The verdict in time linear in the edges, for each candidate of a search. It knows of no rival.
Verdict standing(const Problem& problem, const Matching& matching, std::int64_t overlap);

struct Assessment {
  Judgement judgement;                   ///< Its vertices are the problem's.
  std::vector<float> confidence;         ///< For each vertex of A.
  std::vector<ScoredPair> alternatives;  ///< By vertex of A, likeliest first.
  std::vector<Features> features;        ///< Of a network's rows, for fitting their confidence.
};

/// The judge of one matching. The caller searches for its rivals for as long as it asks.
class Judge {
 public:
  /// The problem and the settings outlive it.
  Judge(const Problem& problem, Matching matching, const Settings& settings);
  Judge(const Judge&) = delete;
  Judge& operator=(const Judge&) = delete;

  const Matching& matching() const { return matching_; }

  /// The evidence with which to search again, against the pairs of the match and of its rivals so
  /// far. Empty when no further search could change the judgement.
  std::vector<ScoredPair> challenge() const;

  /// Takes in what that search found. Returns whether that is likelier to be true than the match.
  bool consider(Matching found);
  /// Takes in a matching that the match has replaced.
  void consider_former(Matching former);

  /// `leaders` are the matchings of the best candidates, best first, before polishing.
  Assessment assess(const std::vector<Matching>& leaders) const;

  /// For checking the judge.
  const Peers& peers() const { return *peers_; }
  const Contender& nearby() const { return nearby_; }
  const std::vector<Contender>& rivals() const { return rivals_; }
  double patchiness() const { return patchiness_; }
  /// The probability that the match is the true one, and not one of its rivals.
  double share() const;

 private:
  bool wants_search() const;
  double log_odds_against(const Contender& rival) const;
  std::vector<float> trust(const Posterior& posterior, const std::vector<Matching>& leaders,
                           Assessment& result) const;
  Verdict verdict(const std::vector<float>& trusted, const Posterior& posterior, bool seeded) const;

  const Problem& problem_;
  const Settings& settings_;
  Matching matching_;
  Overlay overlay_;
  Finding finding_;
  bool exact_;                            ///< The matching is an isomorphism.
  std::optional<Peers> peers_;            ///< Unless nothing is known of any row.
  std::optional<Comparison> comparison_;  ///< For a network that is not matched exactly.
  Contender nearby_;
  double patchiness_ = 0;
  bool look_alike_ = false;
  std::vector<Contender> rivals_;
  std::vector<double> rival_odds_;    ///< Of each, against the match.
  std::optional<Contender> distant_;  ///< What the last search found, if that was no rival.
};

}  // namespace corrmatch::judge
