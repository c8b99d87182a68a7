// The course of one run of `stream` on a random pair, for tuning its constants and timing its
// steps.
//
//     stream_steps N DEGREE RHO SEED STEPS
//
// It prints the seconds of the features, and for each step its seconds, the share of the true pairs
// that are listed, and the entries of the lists.
#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <string>

#include "control/stopwatch.hpp"
#include "corrmatch/match.hpp"
#include "engines/stream/iteration.hpp"
#include "graph/models.hpp"

using namespace corrmatch;

int main(int count, char** words) try {
  if (count != 6) throw InputError("usage: stream_steps N DEGREE RHO SEED STEPS");
  const Vertex n = std::stoi(words[1]);
  const Instance pair =
      correlated_pair(n, std::stod(words[2]), std::stod(words[3]), std::stoull(words[4]));
  const Problem problem = make_problem({pair.a, pair.b});
  const Matching truth = problem.swapped ? inverse(pair.truth, n) : pair.truth;

  const Stopwatch preparing;
  stream::Iteration iteration(problem, pair_features(problem), stream::assumed_rho,
                              problem.seeded());
  fmt::print("{:.3f}\n", preparing.seconds());
  for (int step = 0; step < std::stoi(words[5]); ++step) {
    const Stopwatch stepping;
    iteration.step();
    const double seconds = stepping.seconds();
    double listed = 0;
    for (Vertex u = 0; u < n; ++u) {
      for (const stream::Entry entry : iteration.lists()[u])
        listed += static_cast<Vertex>(entry.column) == truth[u] ? 1 : 0;
    }
    fmt::print("{:.3f} {:.3f} {}\n", seconds, listed / n, iteration.lists().entries.size());
  }
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
