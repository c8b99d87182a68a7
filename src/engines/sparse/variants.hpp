// Which runs of belief propagation suit a problem, and what each costs.
#pragma once

#include <string>
#include <vector>

#include "corrmatch/settings.hpp"
#include "model/problem.hpp"

namespace corrmatch::sparse {

struct Variant {
  double rho = 0;         ///< The assumed edge correlation.
  int list_length = 0;    ///< Of each vertex's shortlist. 0 keeps all pairs.
  double scan_pairs = 0;  ///< The pairs of arcs that are tried to fill the shortlists.
  int longest_cycle = 0;  ///< Arcs are compared by their cycles of up to this length.
  double bytes = 0;       ///< Of a run's state and of one thread's working memory.
  double seconds = 0;     ///< Of a typical run on one core.
};

/// The seedless runs, cheapest first. There is at least one.
std::vector<Variant> variants(const Problem& problem, const Settings& settings);

/// Why the engine cannot take a problem, or nothing.
std::string refusal(const Problem& problem);

}  // namespace corrmatch::sparse
