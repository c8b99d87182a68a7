#include "store/aligned.hpp"

#include <algorithm>
#include <utility>

namespace corrmatch::store {
namespace {

constexpr std::size_t most_rows = 80;  // Each entry of the matrix then has a few pixels.
constexpr std::int32_t no_row = -1;

std::vector<std::int32_t> rows_near_hubs(const Adjacency& a, const std::vector<ScoredPair>& rows) {
  std::vector<std::int32_t> unvisited_row(a.size(), no_row);
  for (std::int32_t row = 0; row < std::ssize(rows); ++row) unvisited_row[rows[row].a] = row;
  std::vector<std::int32_t> order;
  const std::size_t wanted = std::min(most_rows, rows.size());
  const auto visit = [&](Vertex u) {
    if (order.size() < wanted && unvisited_row[u] != no_row) {
      order.push_back(std::exchange(unvisited_row[u], no_row));
    }
  };
  const auto appeal = [&](const ScoredPair& row) {
    return unvisited_row[row.a] == no_row ? -1 : a.degree(row.a);
  };
  for (std::size_t next = 0; order.size() < wanted; ++next) {
    if (next == order.size()) visit(std::ranges::max(rows, {}, appeal).a);
    for (const Vertex v : a.neighbours(rows[order[next]].a)) visit(v);
  }
  return order;
}

}  // namespace

Aligned aligned_corner(const Input& input, const std::vector<ScoredPair>& rows) {
  Aligned corner;
  corner.rows = rows_near_hubs(input.a.skeleton, rows);
  for (std::int32_t i = 0; i < std::ssize(corner.rows); ++i) {
    for (std::int32_t j = 0; j < i; ++j) {
      const ScoredPair& u = rows[corner.rows[i]];
      const ScoredPair& v = rows[corner.rows[j]];
      const int in = (input.a.skeleton.find(u.a, v.a) >= 0 ? 1 : 0) +
                     (input.b.skeleton.find(u.b, v.b) >= 0 ? 2 : 0);
      if (in != 0) corner.edges.push_back({i, j, in});
    }
  }
  return corner;
}

}  // namespace corrmatch::store
