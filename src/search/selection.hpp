// Which engines take part in a search.
#pragma once

#include <optional>
#include <vector>

#include "engines/engine.hpp"

namespace corrmatch::search {

struct Selected {
  EngineKind kind;
  Fit fit;
};

/// The engine that the settings name, or for `auto` those that suit the problem and fit in `bytes`
/// together, greatest priority first. Never empty: when none can run, the one that would have is
/// returned with its `Fit::refusal`.
std::vector<Selected> select_engines(const Problem& problem, const Settings& settings,
                                     double bytes);

/// The most candidates that a search will try. None when only time limits it.
std::optional<std::int64_t> budget(const Problem& problem, const Settings& settings,
                                   const std::vector<Selected>& engines);

}  // namespace corrmatch::search
