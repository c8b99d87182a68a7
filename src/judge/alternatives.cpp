#include "judge/alternatives.hpp"

#include <algorithm>

#include "graph/matching.hpp"

namespace corrmatch::judge {

std::vector<ScoredPair> list_alternatives(const Overlay& overlay, const Peers& peers,
                                          const Posterior& posterior,
                                          const std::vector<float>& trust,
                                          const std::vector<float>& confidence,
                                          const std::vector<ScoredPair>& contested, Vertex count) {
  const Vertex size_b = overlay.problem.b.size();
  const Adjacency equals = peers.lists(count);
  const Matching holders = inverse(overlay.matching, size_b);
  std::vector<Vertex> open;
  for (Vertex y = 0; y < size_b; ++y) {
    if (holders[y] == no_vertex || !overlay.given[holders[y]]) open.push_back(y);
  }
  std::vector<Vertex> listed_for(size_b, no_vertex);
  std::vector<ScoredPair> all;
  std::vector<ScoredPair> row;
  auto rival = contested.begin();
  for (Vertex u = 0; u < std::ssize(confidence); ++u) {
    const auto offer = [&](Vertex y, double probability) {
      if (std::exchange(listed_for[y], u) != u) row.push_back({u, y, probability});
    };
    row.clear();
    offer(overlay.matching[u], confidence[u]);
    if (!overlay.given[u]) {
      for (const Vertex y : equals.neighbours(u)) offer(y, confidence[u]);
      if (rival != contested.end() && rival->a == u) offer(rival->b, rival->score), ++rival;
      // The sampler's other partners are believed as far as its own choice is, within what is left.
      const float among = posterior.among_peers[u];
      const float scale = std::min({(trust[u] + 1e-3F) / (among + 1e-3F),
                                    (1 - trust[u]) / std::max(1 - among, 1e-9F), 1.0F});
      for (const auto [y, probability] : posterior.others[u]) offer(y, scale * probability);
      // No neighbour voted for the rest, and any of them is as good as another.
      for (std::size_t i = 0; i < open.size() && std::ssize(row) < count; ++i) offer(open[i], 0);
    }
    sort_by_score(row);
    all.insert(all.end(), row.begin(),
               row.begin() + std::min<std::ptrdiff_t>(count, std::ssize(row)));
  }
  return all;
}

}  // namespace corrmatch::judge
