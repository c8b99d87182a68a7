// The trials of a study: each draws a pair from a random model, matches it, and is scored.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "corrmatch/match.hpp"
#include "graph/models.hpp"

namespace corrmatch::study {

/// One point of the grid.
struct Cell {
  std::string model;
  std::string engine;
  std::int64_t n = 0;
  double degree = 0;
  double rho = 0;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 mistakes the comparison with 0.
  friend auto operator<=>(const Cell&, const Cell&) = default;
};

struct Trial {
  Cell cell;
  std::int64_t repetition = 0;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 mistakes the comparison with 0.
  friend auto operator<=>(const Trial&, const Trial&) = default;
};

struct Outcome {
  double accuracy = 0;
  Verdict verdict = Verdict::no_match;
  std::int64_t common_edges = 0;
  std::int64_t candidates = 0;
  double seconds = 0;  ///< Of the match, without drawing the pair.
};

using Outcomes = std::map<Trial, Outcome>;

/// The seed of the trial's pair. It depends neither on the engine, so that engines meet the same
/// pairs, nor on the rest of the grid, so that a grid can grow.
std::int64_t pair_seed(const Trial& trial, std::int64_t study_seed);

/// Which of `parts` parts runs the trial. This too does not depend on the rest of the grid.
std::int64_t part_of(const Trial& trial, std::int64_t parts);

/// The models of a study are those of `random_pair`, and with the prefix "directed-" their directed
/// forms.
Instance draw_pair(const Cell& cell, std::uint64_t seed);

/// Runs on `team`, or else on this rank alone, with the share of its node that it has in `job`.
/// Returns nothing if it was cancelled. Throws `InputError` if the model or the engine refuses.
std::optional<Outcome> run_trial(const Trial& trial, Settings settings, const Hooks& hooks,
                                 const Communicator& job, Communicator* team = nullptr);

}  // namespace corrmatch::study
