// Which engines take part in a search, and how long each may go on.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "engines/engine.hpp"

namespace corrmatch::search {

/// What `--engine` takes, beside `auto`.
inline constexpr auto engine_names = std::to_array<std::string_view>(
    {"anneal", "dense", "exact", "exchange", "grow", "guided", "mesh", "sets", "sparse", "stream"});

struct Selected {
  std::string_view name;
  const Algorithm* algorithm;
  Cost cost;
  std::int64_t budget;  ///< Its candidates in a default run.
  /// The problem that it works on, if that is a part of the whole (model/residual.hpp).
  std::shared_ptr<const Problem> view{};

  /// Of one core, for all of those.
  double seconds() const;
};

/// The engine that the settings name, or for `auto` those that suit the problem and fit in `bytes`
/// together, in the order in which they run. Never empty: when none can run, the one that would
/// have is returned with its `Cost::refusal`.
std::vector<Selected> select_engines(const Problem& problem, const Settings& settings,
                                     double bytes);

/// The most ranks that should share one candidate.
std::int64_t largest_team(const Cost& cost, const Settings& settings);

/// The most candidates that a search will try. None when only time limits it.
std::optional<std::int64_t> budget(const Problem& problem, const Settings& settings,
                                   const std::vector<Selected>& engines);

}  // namespace corrmatch::search
