// What the search asks of an engine. An engine knows nothing of MPI, files or the terminal, and
// learns of the input from the model alone. Its long loops call `poll`.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "control/poll.hpp"
#include "corrmatch/settings.hpp"
#include "graph/random.hpp"
#include "model/problem.hpp"

namespace corrmatch {

/// A candidate, as its engine sees it.
struct Candidate {
  std::int32_t variant = 0;   ///< In the engine's own numbering.
  std::vector<Pair> seeds{};  ///< Guessed pairs, beside those of `Problem::seeds`.
};

struct Attempt {
  /// Partial or whole, for seeded matching to finish. Empty when the candidate died.
  Matching matching{};
  /// The engine has done its own finishing, so the search does not change the matching.
  bool finished = false;
  /// A few numbers that every rank's `Engine::observe` receives.
  std::vector<double> note{};
};

/// Every rank has its own instance, and all receive the same calls of `next_round` and `observe`.
/// The constructor is cheap: memory and shared work wait for the first call that needs them.
class Engine {
 public:
  /// The problem and the settings outlive it.
  Engine(const Problem& problem, const Settings& settings)
      : problem_(problem), settings_(settings) {}
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Plans a round from the earlier ones. It is empty when nothing is left. The first is the
  /// opening. Ranks wait for each other between rounds, so later rounds should double in size.
  virtual std::vector<Candidate> next_round() = 0;

  /// Initialisation and iteration. The result depends on the problem, the settings and the
  /// arguments alone: not on what this rank ran before, even if `poll` cut that short.
  virtual Attempt run(const Candidate& candidate, Random& random) = 0;

  /// Receives each finished candidate in order, whichever rank or launch ran it.
  virtual void observe(const Candidate& /*candidate*/, std::span<const double> /*note*/) {}

 protected:
  const Problem& problem_;
  const Settings& settings_;
};

/// What an engine would need for a problem, found without running or allocating anything large.
/// Seconds are estimates for one core.
struct Cost {
  double bytes = 0;                     ///< Of working memory.
  double seconds_each = 0;              ///< Of a candidate.
  std::vector<double> seconds_first{};  ///< Of the first candidates, where those differ.
  bool endless = true;                  ///< There are more than those.
  std::vector<std::string> remarks{};   ///< For `plan`.
  std::string refusal{};                ///< Why it cannot run even when named.
  /// The part of its first candidate that a team can share (control/team.hpp). 0: it needs no team.
  double seconds_shared = 0;
};

/// `src/engines/NAME/engine.cpp` defines one, and `search/selection.cpp` says when it runs.
struct Algorithm {
  Cost (*cost)(const Problem&, const Settings&);
  std::unique_ptr<Engine> (*create)(const Problem&, const Settings&);
};

template <class Kind>
std::unique_ptr<Engine> create_engine(const Problem& problem, const Settings& settings) {
  return std::make_unique<Kind>(problem, settings);
}

namespace algorithms {
extern const Algorithm anneal, deep_sprout, dense, dense_channels, exact, exchange, mesh, guided,
    hubs, sets, sparse, sprout, stream;
}

}  // namespace corrmatch
