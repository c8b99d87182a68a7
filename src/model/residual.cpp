#include "model/residual.hpp"

#include "control/poll.hpp"
#include "graph/rows.hpp"
#include "model/closure.hpp"

namespace corrmatch {
namespace {

/// An edge is expected when its ends share so many of their neighbours.
constexpr float expected_closure = 0.4F;
/// A rest with a lower degree is mostly small trees, and with more hubs than this share is a
/// network.
constexpr double least_degree = 3;
constexpr double most_hubs = 0.002;
/// The rest is first judged by the degrees of this many vertices.
constexpr Vertex sampled = 200;
constexpr double most_dispersion = 2;

class Sieve {
 public:
  Sieve(const Adjacency& graph, const Shape& shape)
      : graph_(graph), closure_(graph), most_degree_(hub_degree(shape)) {}

  /// Quick, and false for nearly every network.
  bool may_leave_random() {
    Vertex hubs = 0;
    for (Vertex u = 0; u < graph_.size(); ++u) hubs += is_hub(u) ? 1 : 0;
    if (hubs > most_hubs * graph_.size() + 3) return false;
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (Vertex u = 0; u < graph_.size(); u += graph_.size() / sampled + 1, ++count) {
      double degree = 0;
      for_each_kept(u, [&](Vertex) { ++degree; });
      sum += degree;
      squares += degree * degree;
    }
    return sum >= least_degree * count && squares - sum * sum / count < most_dispersion * sum;
  }

  Graph rest() {
    EdgeList list{.vertices = graph_.size()};
    for (Vertex u = 0; u < graph_.size(); ++u) {
      poll_at(u);
      for_each_kept(u, [&](Vertex x) {
        if (x < u) list.edges.push_back({u, x});
      });
    }
    return make_graph(std::move(list));
  }

 private:
  bool is_hub(Vertex u) const { return graph_.degree(u) > most_degree_; }

  void for_each_kept(Vertex u, const auto& visit) {
    if (is_hub(u)) return;
    closure_.turn_to(u);
    for (const Vertex x : graph_.neighbours(u)) {
      // One common neighbour may be a hub, or chance.
      const bool closed =
          !is_hub(x) &&
          closure_.by_triangle(x) > expected_closure + 1.0F / static_cast<float>(graph_.degree(u));
      if (!is_hub(x) && !closed) visit(x);
    }
  }

  const Adjacency& graph_;
  Closure closure_;
  double most_degree_;
};

}  // namespace

std::optional<Problem> residual(const Problem& problem) {
  if (problem.profile.random) return std::nullopt;
  Sieve a(problem.a.skeleton, problem.profile.a);
  Sieve b(problem.b.skeleton, problem.profile.b);
  if (!a.may_leave_random() || !b.may_leave_random()) return std::nullopt;
  Problem rest = problem;
  rest.a = a.rest();
  rest.b = b.rest();
  rest.profile = make_profile(rest.a.skeleton, rest.b.skeleton);
  rest.objective = make_objective(rest.a, rest.b, 1);
  return rest.profile.like_model ? std::optional(std::move(rest)) : std::nullopt;
}

}  // namespace corrmatch
