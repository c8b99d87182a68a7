// Matching two graphs. Nothing here prints, exits or initialises MPI.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "corrmatch/communicator.hpp"
#include "corrmatch/error.hpp"
#include "corrmatch/graph.hpp"
#include "corrmatch/result.hpp"
#include "corrmatch/settings.hpp"

namespace corrmatch {

struct Input {
  Graph a;
  Graph b;
  std::vector<Pair> seeds{};             ///< Known pairs. They are kept in the result.
  std::vector<ScoredPair> similarity{};  ///< Prior evidence. Pairs left out have none.
  std::vector<ScoredPair> start{};       ///< An earlier match and its confidences, to begin from.
};

struct Progress {
  std::int64_t candidates = 0;         ///< Finished so far.
  std::optional<std::int64_t> budget;  ///< The most that will be tried.
  std::int64_t best_overlap = 0;
  double seconds = 0;      ///< Since this launch.
  std::string phase;       ///< Such as "searching" or "judging".
  std::int64_t pairs = 0;  ///< That rank 0's present candidate has so far, if it is a long one.
};

/// Every rank passes the same `keep_state`, `checkpoint_seconds` and `resume`. Callbacks run on the
/// calling thread. If one throws, the match ends on all ranks with that error.
struct Hooks {
  /// Called on rank 0, a few times a second.
  std::function<void(const Progress&)> progress{};
  /// Polled on every rank. When it is true on any, the match ends with the best so far.
  std::function<bool()> cancelled{};
  /// Called on rank 0 every `checkpoint_seconds`, and when the search ends. Needs `keep_state`.
  std::function<void(const SearchState&)> checkpoint{};
  double checkpoint_seconds = 60;
  bool keep_state = false;
  /// Continues a search of the same input, with settings that shape the same candidates.
  const SearchState* resume = nullptr;
  /// The seconds that the time limit counts. By default, those since `match` was called.
  std::function<double()> clock{};
};

/// Finds who is who. With a communicator it is collective: all ranks pass the same input and
/// settings, and all return the same result or throw the same error.
Result match(const Input& input, const Settings& settings = {}, const Hooks& hooks = {},
             Communicator* communicator = nullptr);

/// One engine's part in a match.
struct EnginePlan {
  std::string engine;
  std::int64_t candidates = 0;  ///< Of the default budget.
  double bytes = 0;             ///< Of working memory in each rank.
  double seconds_each = 0;      ///< An estimate for one candidate on one core.
  std::vector<std::string> remarks;
  std::string refusal;    ///< Why it cannot run, if so.
  std::int64_t team = 1;  ///< The most ranks that would share one candidate.
};

struct Plan {
  std::vector<EnginePlan> engines;
  std::optional<std::int64_t>
      candidates;              ///< The most that will be tried. None: time alone limits.
  double bytes = 0;            ///< Of working memory in each rank.
  double bytes_available = 0;  ///< To each rank.
  double seconds = 0;          ///< An estimate for one core, with no early stop.
};

/// What `match` would do, without running it.
Plan plan(const Input& input, const Settings& settings = {}, int ranks_on_node = 1);

}  // namespace corrmatch
