#include "engines/anneal/relaxation.hpp"

#include <cmath>

#include "graph/overlap.hpp"
#include "graph/rows.hpp"
#include "refine/gains.hpp"

namespace corrmatch::anneal {
namespace {

using refine::for_each_arc;

/// One graph's free vertices and discounts.
struct Side {
  std::vector<Vertex> free;
  Matching position;  ///< In `free`, or `no_vertex`.
  std::vector<float> root_degree;
  std::vector<float> discount;
};

/// Breadth first, so that rows which are multiplied one after another share their neighbours.
std::vector<Vertex> free_vertices(const Adjacency& graph, const Matching& partners) {
  std::vector<Vertex> order;
  std::vector<bool> listed(graph.size());
  const auto list = [&](Vertex u) {
    if (partners[u] == no_vertex && !listed[u]) order.push_back(u);
    listed[u] = true;
  };
  std::size_t next = 0;
  for (Vertex root = 0; root < graph.size(); ++root) {
    for (list(root); next < order.size(); ++next) {
      for (const Vertex x : graph.neighbours(order[next])) list(x);
    }
  }
  return order;
}

Side make_side(const Problem& problem, Adjacency Term::*graph, const Adjacency& skeleton,
               const Matching& partners, const Schedule& schedule) {
  Side side;
  side.free = free_vertices(skeleton, partners);
  side.position = inverse(side.free, skeleton.size());
  std::vector<float> degrees(skeleton.size(), 1);
  for (const Term& term : problem.terms) {
    for (Vertex u = 0; u < skeleton.size(); ++u) {
      for_each_arc(term.*graph, u, [&](Vertex, float weight) { degrees[u] += std::abs(weight); });
    }
  }
  const double mean = std::reduce(degrees.begin(), degrees.end(), 0.0) / skeleton.size();
  for (const float degree : degrees) {
    side.root_degree.push_back(std::sqrt(degree));
    side.discount.push_back(static_cast<float>(std::pow(mean / degree, schedule.hub_discount)));
  }
  return side;
}

Adjacency among_free(const Adjacency& graph, const Side& side) {
  return make_rows(static_cast<Vertex>(side.free.size()), true, [&](const auto& emit) {
    for (const Vertex u : side.free) {
      for_each_arc(graph, u, [&](Vertex x, float weight) {
        if (side.position[x] == no_vertex) return;
        emit(side.position[u], side.position[x], weight * side.discount[u] * side.discount[x]);
      });
    }
  });
}

/// Adds what the kept neighbours of `u` give to each of its free partners.
void add_kept(const Problem& problem, const Matching& kept, const Side& a, const Side& b, Vertex u,
              float* row) {
  for (std::size_t term = 0; term < problem.terms.size(); ++term) {
    for_each_arc(problem.terms[term].a, u, [&](Vertex x, float first) {
      const Vertex y = kept[x];
      if (y == no_vertex) return;
      const float scale = first * a.discount[u] * a.discount[x] * b.discount[y];
      for_each_arc(refine::transposed(problem, term).b, y, [&](Vertex v, float second) {
        if (b.position[v] != no_vertex) row[b.position[v]] += scale * second * b.discount[v];
      });
    });
  }
}

}  // namespace

Relaxation relax(const Problem& problem, const Matching& kept, const Schedule& schedule,
                 Random& random) {
  const Side a = make_side(problem, &Term::a, problem.a.skeleton, kept, schedule);
  const Side b =
      make_side(problem, &Term::b, problem.b.skeleton, inverse(kept, problem.b.size()), schedule);
  const auto rows = static_cast<int>(a.free.size());
  const auto columns = static_cast<int>(b.free.size());
  Relaxation result{a.free, b.free, {}, numeric::Matrix(rows, columns)};
  for (const Term& term : problem.terms) {
    result.terms.push_back({among_free(term.a, a), among_free(term.b, b)});
  }
  // Each row reads one list of random numbers from a place of its own.
  std::vector<float> noise(std::size_t{8} * columns);
  for (float& value : noise) value = schedule.noise * static_cast<float>(random.normal());
  for (int i = 0; i < rows; ++i) {
    const Vertex u = a.free[i];
    float* row = result.bias.row(i);
    const float* draws = noise.data() + random.below(noise.size() - columns);
    for (int j = 0; j < columns; ++j) {
      const float gap = a.root_degree[u] - b.root_degree[b.free[j]];
      row[j] = draws[j] - schedule.degree_prior * gap * gap;
    }
    add_kept(problem, kept, a, b, u, row);
    if (problem.similarity.arcs() == 0) continue;
    for_each_arc(problem.similarity, u, [&](Vertex v, float score) {
      if (b.position[v] != no_vertex) row[b.position[v]] += score;
    });
  }
  return result;
}

}  // namespace corrmatch::anneal
