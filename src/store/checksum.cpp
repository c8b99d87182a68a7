#include "store/checksum.hpp"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace corrmatch::store {
namespace {

/// Each array's checksum seeds that of the next.
template <class... Arrays>
std::uint64_t chain(std::uint64_t sum, const Arrays&... arrays) {
  ((sum = XXH3_64bits_withSeed(arrays.data(), arrays.size() * sizeof(*arrays.data()), sum)), ...);
  return sum;
}

}  // namespace

std::uint64_t checksum(std::string_view text) { return chain(0, text); }

std::uint64_t checksum(const Graph& graph) {
  std::uint64_t sum = chain(graph.directed ? 1 : 0, graph.names.offsets, graph.names.text);
  for (const Layer& layer : graph.layers) {
    sum = chain(sum, layer.name, layer.out.offsets, layer.out.targets, layer.out.weights);
  }
  return sum;
}

std::string identity(const Graph& graph, const Settings& settings) {
  const bool any_named = !settings.attributes.empty() || !settings.same.empty();
  std::uint64_t sum = 0;
  int count = 0;
  for (const Attribute& each : graph.attributes) {
    if (!each.evidence && !any_named) continue;
    sum = chain(sum, each.name, each.texts.offsets, each.texts.text, each.numbers);
    ++count;
  }
  return fmt::format(
      "{} vertices and {} edges{}{} (checksum {:016x}){}", graph.size(), graph.edges(),
      graph.directed ? ", directed" : "", graph.weighted ? ", weighted" : "", checksum(graph),
      count > 0 ? fmt::format(" with {} attributes (checksum {:016x})", count, sum) : "");
}

static_assert(sizeof(Pair) == 8 && sizeof(ScoredPair) == 16, "padding would enter the checksums");
std::uint64_t checksum(const std::vector<Pair>& pairs) { return chain(0, pairs); }
std::uint64_t checksum(const std::vector<ScoredPair>& pairs) { return chain(0, pairs); }

}  // namespace corrmatch::store
