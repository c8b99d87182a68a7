// Judging a whole matching, from the two graphs and the other matchings that a search can find.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "corrmatch/judgement.hpp"
#include "corrmatch/settings.hpp"
#include "judge/absence.hpp"
#include "judge/trust.hpp"

namespace corrmatch::judge {

/// The verdict in time linear in the edges, for each candidate of a search. It knows of no rival.
/// `traits` are the problem's, and are found if they are null and needed.
Verdict standing(const Problem& problem, const Matching& matching, std::int64_t overlap,
                 SharedTraits& traits);

struct Assessment {
  Judgement judgement;                   ///< Its vertices are the problem's.
  std::vector<float> confidence;         ///< For each vertex of A.
  std::vector<ScoredPair> alternatives;  ///< By vertex of A, likeliest first.
  std::vector<Features> features;        ///< Of a network's rows, for fitting their confidence.
  Absences absences;
};

/// For a run that had no time to judge: nothing is claimed of any row but the seeds.
Assessment unjudged(const Problem& problem);

/// The judge of one matching. The caller searches for its rivals for as long as it asks.
class Judge {
 public:
  /// The problem and the settings outlive it.
  Judge(const Problem& problem, Matching matching, const Settings& settings,
        SharedTraits traits = nullptr);
  Judge(const Judge&) = delete;
  Judge& operator=(const Judge&) = delete;

  const Matching& matching() const { return matching_; }

  /// Whether a further search could change the judgement.
  bool wants_search() const;
  /// If so, the evidence with which to search: against the pairs of the match and of its rivals.
  std::vector<ScoredPair> challenge() const;

  /// Takes in what that search found. Returns whether that is likelier to be true than the match.
  bool consider(Matching found);
  /// Whether a search has found nothing that comes near to being a rival.
  bool is_unrivalled() const {
    return rivals_.empty() && distant_ && is_far_behind(*distant_, nearby_);
  }
  /// Does without a search.
  void dismiss_rivals() { distant_ = Contender{{}, std::vector<bool>(matching_.size())}; }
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
