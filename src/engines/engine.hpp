// What the search asks of an engine. An engine knows nothing of MPI, files or the terminal.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "corrmatch/settings.hpp"
#include "graph/problem.hpp"

namespace corrmatch {

/// A candidate, as its engine sees it.
struct Candidate {
  std::int32_t variant = 0;   ///< A schedule, in the engine's own numbering.
  std::vector<Pair> seeds{};  ///< Guessed pairs, beside those of `Problem::seeds`.
};

struct Context {
  /// Random numbers come from `Random(settings.seed, stream)`. It differs between candidates.
  std::uint64_t stream = 0;
  /// Call it every few milliseconds, outside parallel regions. It lets the ranks talk, and throws
  /// when the candidate is no longer wanted.
  std::function<void()> poll = [] {};
};

struct Attempt {
  /// Partial or whole, for seeded matching to finish. Empty when the candidate died.
  Matching matching{};
  /// The engine has done its own finishing, so the search does not change the matching.
  bool finished = false;
  /// A few numbers that every rank's `Engine::observe` receives.
  std::vector<double> note{};
};

/// Every rank has its own instance, and all receive the same calls of `begin_round` and `observe`.
/// The constructor is cheap: memory and shared work wait for the first `run` that needs them.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Plans the next round from the earlier ones, and returns its size: 0 when nothing is left.
  /// The first round is the opening, whose candidates need no guess. Ranks wait for each other
  /// between rounds, so later rounds should double in size.
  virtual std::int64_t begin_round(const Context& context) = 0;

  /// One candidate of the current round.
  virtual Candidate candidate(std::int64_t position) const = 0;

  /// Initialisation and iteration. The result depends on the problem, the settings and the
  /// arguments alone: not on what this rank ran before, even if `poll` cut that short.
  virtual Attempt run(const Candidate& candidate, const Context& context) = 0;

  /// Receives each finished candidate in order, whichever rank or launch ran it.
  virtual void observe(const Candidate& /*candidate*/, std::span<const double> /*note*/,
                       double /*objective*/) {}
};

/// How an engine suits a problem, found without running or allocating anything large.
struct Fit {
  static constexpr int only_when_named = -1;

  /// The engine with the greatest priority goes first. 0: `auto` uses it only as a last resort.
  int priority = 0;
  std::int64_t budget = 1;             ///< Its candidates in a default run.
  double bytes = 0;                    ///< Of working memory.
  double seconds_each = 0;             ///< An estimate for one candidate on one core.
  std::vector<std::string> remarks{};  ///< For `plan`.
  std::string refusal{};               ///< Why it cannot run even when named.
};

/// `src/engines/NAME/engine.cpp` returns one from `corrmatch::NAME::kind()`, and the build lists
/// it. The problem and the settings outlive the engine.
struct EngineKind {
  std::string_view name;
  Fit (*fit)(const Problem&, const Settings&);
  std::unique_ptr<Engine> (*create)(const Problem&, const Settings&);
};

std::vector<EngineKind> engine_kinds();

}  // namespace corrmatch
