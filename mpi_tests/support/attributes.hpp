// Attributes for the two views of an instance.
#pragma once

#include <functional>

#include "corrmatch/corrmatch.hpp"
#include "graph/models.hpp"
#include "graph/random.hpp"

namespace corrmatch::test {

/// Two views of a random graph, each with a share `kept` of its edges and `present` of its
/// vertices.
struct Views {
  Views(Vertex size, double degree, double kept, int count = 2, double present = 1) {
    Random random(size, 7);
    std::vector<Edge> edges;
    for (Vertex u = 0; u < size; ++u) {
      for (Vertex x = 0; x < u; ++x) {
        if (random.chance(degree / size)) edges.push_back({u, x});
      }
    }
    for (int view = 0; view < count; ++view) {
      std::vector<Vertex>& origin = origins.emplace_back(random.permutation(size));
      origin.resize(static_cast<std::size_t>(present * size));
      Matching place(size, no_vertex);
      for (Vertex u = 0; u < std::ssize(origin); ++u) place[origin[u]] = u;
      EdgeList list{.vertices = static_cast<Vertex>(origin.size())};
      for (const auto [u, x] : edges) {
        if (random.chance(kept) && std::min(place[u], place[x]) != no_vertex)
          list.edges.push_back({place[u], place[x]});
      }
      graphs.push_back(make_graph(std::move(list)));
    }
  }

  /// `value(origin, view)` is the text of a vertex.
  void label(const std::string& name,
             const std::function<std::string(Vertex, std::size_t)>& value) {
    for (std::size_t view = 0; view < graphs.size(); ++view) {
      std::vector<std::string> texts;
      for (const Vertex origin : origins[view]) texts.push_back(value(origin, view));
      set_attribute(graphs[view], text_attribute(name, texts));
    }
  }

  /// Gaussian vectors, whose entries have this correlation between two views.
  void embed(const std::string& name, std::int32_t width, double correlation) {
    Random noise(1, 1);
    for (std::size_t view = 0; view < graphs.size(); ++view) {
      std::vector<double> numbers;
      for (const Vertex origin : origins[view]) {
        Random own(2, origin);
        for (std::int32_t k = 0; k < width; ++k)
          numbers.push_back(std::sqrt(correlation) * own.normal() +
                            std::sqrt(1 - correlation) * noise.normal());
      }
      set_attribute(graphs[view], number_attribute(name, std::move(numbers), width));
    }
  }

  Input input() const { return {graphs[0], graphs[1]}; }
  double share_right(const Result& result) const {
    const auto is_right = [&](const ScoredPair& row) {
      return origins[0][row.a] == origins[1][row.b];
    };
    return static_cast<double>(std::ranges::count_if(result.rows, is_right)) / graphs[0].size();
  }

  std::vector<Graph> graphs;
  std::vector<std::vector<Vertex>> origins;  ///< For each view, those of its vertices.
};

}  // namespace corrmatch::test
