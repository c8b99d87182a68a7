// Which runs of belief propagation suit a problem, and what each costs.
#pragma once

#include <vector>

#include "corrmatch/settings.hpp"
#include "graph/problem.hpp"

namespace corrmatch::sparse {

struct Schedule {
  double rho = 0;         ///< The assumed edge correlation.
  int list_length = 0;    ///< Of each vertex's shortlist. 0 keeps all pairs.
  double scan_pairs = 0;  ///< The pairs of arcs that are tried to fill the shortlists.
  int longest_cycle = 0;  ///< Arcs are compared by their cycles of up to this length.
};

/// The seedless runs, cheapest first. There is at least one.
std::vector<Schedule> schedules(const Problem& problem, const Settings& settings);

struct Cost {
  double bytes = 0;
  double seconds = 0;  ///< Of a typical run on one core.
};

Cost cost(const Problem& problem, const Schedule& schedule);

}  // namespace corrmatch::sparse
