// The search over candidates, across ranks.
#pragma once

#include <optional>
#include <vector>

#include "corrmatch/match.hpp"
#include "judge/evidence.hpp"
#include "model/worth.hpp"
#include "search/pace.hpp"
#include "search/selection.hpp"

namespace corrmatch::search {

struct Findings {
  Ending ending = Ending::exhausted;
  std::int64_t tried = 0;
  double seconds = 0;                       ///< Over all launches.
  std::optional<CandidateRecord> winner{};  ///< None when no candidate gave a matching.
  std::int64_t tried_by_winner = 0;         ///< Of its engine's candidates.
  std::vector<Matching> leaders{};          ///< Best first, on rank 0.
  SearchState state{};                      ///< On rank 0, with `Hooks::keep_state`.
  judge::SharedTraits traits{};             ///< If this rank has needed them.
};

/// What the search maximises, for a whole matching of this worth.
double objective_of(const Problem& problem, const Settings& settings, const Matching& matching,
                    const Worth& value);

/// Whether the search was stopped from outside.
inline bool is_interruption(std::optional<Ending> ending) {
  return ending == Ending::time_limit || ending == Ending::cancelled;
}

/// Collective. Candidate k belongs to team k modulo the number of teams, which is the number of
/// ranks unless it is one of a few long ones. Of the hooks it uses those that keep and resume its
/// state.
Findings run_search(const Problem& problem, const Settings& settings,
                    const std::vector<Selected>& engines, const Hooks& hooks, Watch& watch,
                    Communicator& communicator, Watch::Moment until = Watch::searching,
                    judge::SharedTraits traits = nullptr);

}  // namespace corrmatch::search
