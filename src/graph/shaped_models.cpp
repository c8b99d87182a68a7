#include "graph/shaped_models.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "graph/rows.hpp"

namespace corrmatch {

EdgeList geometric_graph(Vertex n, double degree, Random& random) {
  const double radius = std::sqrt(degree / n / std::numbers::pi);
  const auto side = static_cast<Vertex>(std::clamp(1 / radius, 1.0, std::sqrt(n)));
  std::vector<std::array<double, 2>> points(n);
  for (auto& point : points) point = {random.uniform(), random.uniform()};
  const auto place = [&](Vertex u, int axis) {
    return static_cast<Vertex>(points[u][axis] * side);
  };
  const Adjacency squares = make_rows(side * side, false, [&](const auto& emit) {
    for (Vertex u = 0; u < n; ++u) emit(place(u, 0) * side + place(u, 1), u, 1);
  });
  EdgeList list{.vertices = n};
  for (Vertex u = 0; u < n; ++u) {
    for (Vertex i = std::max(place(u, 0) - 1, 0); i <= std::min(place(u, 0) + 1, side - 1); ++i) {
      for (Vertex j = std::max(place(u, 1) - 1, 0); j <= std::min(place(u, 1) + 1, side - 1); ++j) {
        for (const Vertex x : squares.neighbours(i * side + j)) {
          if (x < u &&
              std::hypot(points[u][0] - points[x][0], points[u][1] - points[x][1]) < radius)
            list.edges.push_back({u, x});
        }
      }
    }
  }
  return list;
}

EdgeList power_law_graph(Vertex n, double degree, Random& random) {
  constexpr double power = -0.8;
  std::vector<double> sums(n);
  for (Vertex rank = 0; rank < n; ++rank)
    sums[rank] = (rank > 0 ? sums[rank - 1] : 0) + std::pow(rank + 1, power);
  const Matching numbers = random.permutation(n);
  const auto end = [&] {
    return numbers[std::ranges::lower_bound(sums, random.uniform() * sums.back()) - sums.begin()];
  };
  EdgeList list{.vertices = n};
  list.edges.resize(static_cast<std::size_t>(degree * n / 2));
  for (Edge& edge : list.edges) edge = {end(), end()};
  return edge_list(make_graph(std::move(list)));  // Without loops and repeats.
}

}  // namespace corrmatch
