#include "engines/exact/canonical.hpp"

#include <algorithm>
#include <future>
#include <mutex>
#include <numeric>

#include "control/poll.hpp"

// Last, because its macros have common names.
// clang-format off
#include <traces.h>
// clang-format on

namespace corrmatch::exact {
namespace {

/// A smaller graph is labelled within milliseconds, and needs no thread beside the one that polls.
constexpr Vertex least_watched = 200;

/// The request to stop is one variable for the whole process.
std::timed_mutex library;

}  // namespace

std::vector<Vertex> canonical_order(const Adjacency& graph,
                                    const std::vector<std::uint64_t>& colours) {
  using namespace std::chrono_literals;
  const Vertex size = graph.size();
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int u) { return colours[u]; });
  std::vector<int> cell_goes_on(size);
  std::vector<int> degrees(size);
  for (Vertex i = 0; i < size; ++i) {
    cell_goes_on[i] = i + 1 < size && colours[order[i]] == colours[order[i + 1]] ? 1 : 0;
    degrees[i] = graph.degree(i);
  }
  std::vector<std::size_t> offsets(graph.offsets.begin(), graph.offsets.end());
  std::vector<int> targets(graph.targets.begin(), graph.targets.end());
  std::vector<int> orbits(size);

  const auto label = [&] {
    sparsegraph given{};
    given.nv = size;
    given.nde = given.elen = targets.size();
    given.vlen = given.dlen = degrees.size();
    given.v = offsets.data();
    given.d = degrees.data();
    given.e = targets.data();
    DEFAULTOPTIONS_TRACES(options);
    options.getcanon = TRUE;
    options.defaultptn = FALSE;
    TracesStats statistics;
    sparsegraph labelled{};
    Traces(&given, order.data(), cell_goes_on.data(), orbits.data(), &options, &statistics,
           &labelled);
    SG_FREE(labelled);
    traces_freedyn();
    schreier_freedyn();
    nausparse_freedyn();
  };

  std::unique_lock turn(library, std::defer_lock);
  while (!turn.try_lock_for(5ms)) poll();
  nauty_kill_request = 0;
  auto work = std::async(size < least_watched ? std::launch::deferred : std::launch::async, label);
  try {
    while (work.wait_for(5ms) == std::future_status::timeout) poll();
  } catch (...) {
    nauty_kill_request = 1;
    throw;
  }
  work.get();
  return order;
}

}  // namespace corrmatch::exact
