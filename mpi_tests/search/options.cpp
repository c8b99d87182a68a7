// Any options together, on small graphs of any kind, give a valid match or a clear refusal.
#include <algorithm>
#include <cmath>
#include <set>

#include "search/selection.hpp"
#include "support/catch.hpp"
#include "support/instances.hpp"

using namespace corrmatch;

namespace {

Graph random_graph(Random& random) {
  const auto degenerate = test::degenerate_graphs();
  const auto size = 8 + random.below(40);
  const Graph shapes[] = {degenerate[random.below(degenerate.size())],
                          test::graph_with_hubs(size, 1 + random.below(4), random.bits()),
                          correlated_pair(size, 1 + random.below(size - 3), 1, random.bits()).a};
  EdgeList list = edge_list(shapes[random.below(3)]);
  list.directed = random.chance(0.3);
  const double lowest = random.chance(0.5) ? -1 : 0.1;
  const bool weighted = random.chance(0.3);
  for (std::size_t k = 0; weighted && k < list.edges.size(); ++k) {
    list.weights.push_back(static_cast<float>(lowest + 2 * random.uniform()));
  }
  return make_graph(list);
}

/// Distinct pairs, with scores from `lowest` to `lowest + range`.
std::vector<ScoredPair> random_pairs(const Input& input, double lowest, double range,
                                     Random& random) {
  if (random.chance(0.6)) return {};
  const Matching a = random.permutation(input.a.size());
  const Matching b = random.permutation(input.b.size());
  std::vector<ScoredPair> pairs(1 + random.below(std::min(a.size(), b.size())));
  for (std::size_t k = 0; k < pairs.size(); ++k)
    pairs[k] = {a[k], b[k], lowest + range * random.uniform()};
  return pairs;
}

}  // namespace

TEST_CASE("random options on random graphs") {
  int matched = 0;
  for (int seed = 0; seed < 250; ++seed) {
    CAPTURE(seed);
    Random random(seed, 0);
    const Graph graph = random_graph(random);
    const Instance pair = noisy_copies(graph, 0.9, random.chance(0.5) ? 1 : 0.7, seed);
    Input input{pair.a, random.chance(0.3) ? random_graph(random) : pair.b};
    for (const ScoredPair& each : random_pairs(input, 0, 0, random))
      input.seeds.push_back({each.a, each.b});
    input.similarity = random_pairs(input, -3 * random.below(2), 3, random);
    input.start = random_pairs(input, 0, 1, random);
    Settings settings{
        .engine = std::string(search::engine_names.at(random.below(search::engine_names.size()))),
        .candidates = 1 + random.below(5),
        .threads = 1,
        .seed = seed};
    if (random.chance(0.3)) settings.rho = 0.05 + 0.95 * random.uniform();
    if (random.chance(0.3)) settings.weight_power = random.uniform();
    if (random.chance(0.3)) settings.seed_length = random.below(3);
    if (random.chance(0.3)) settings.alternatives = 1 + random.below(4);

    Result result;
    try {
      result = match(input, settings);
    } catch (const InputError&) {
      continue;
    }
    ++matched;
    std::set<Vertex> partners;
    for (const auto [a, b, confidence] : result.rows) {
      partners.insert(b);
      REQUIRE((confidence >= 0 && confidence <= 1));
    }
    REQUIRE(std::ssize(partners) == std::min(input.a.size(), input.b.size()));
    for (const Pair known : input.seeds) {
      REQUIRE(std::ranges::find(result.rows, known.a, &ScoredPair::a)->b == known.b);
    }
    for (const ScoredPair& other : result.alternatives)
      REQUIRE((other.score >= 0 && other.score <= 1));
    REQUIRE(std::isfinite(result.objective + result.judgement.rho.value));
  }
  CHECK(matched > 200);
}
