// A single symmetric matrix already has a graph's layout, and is kept as it is. Others go through
// their edges.
#include "corrmatch/adjacency_matrix.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <bit>
#include <cmath>
#include <string>

namespace corrmatch {
namespace {

/// Compares 64-bit fingerprints of the two triangles. That reads memory in order, and is several
/// times faster than looking up each entry's mirror image.
bool is_symmetric(const Adjacency& matrix) {
  std::uint64_t difference = 0;
  for (Vertex u = 0; u < matrix.size(); ++u) {
    for (auto arc = matrix.offsets[u]; arc < matrix.offsets[u + 1]; ++arc) {
      const Vertex v = matrix.targets[arc];
      const std::array<std::uint64_t, 2> entry{
          static_cast<std::uint64_t>(std::min(u, v)) << 32 | std::max(u, v),
          std::bit_cast<std::uint32_t>(matrix.weight(arc))};
      const std::int64_t side = 2 * static_cast<int>(u < v) - 1;
      difference += side * XXH3_64bits(entry.data(), sizeof entry);
    }
  }
  return difference == 0;
}

/// With `halve`, only the upper triangles.
EdgeList entries_of(const std::vector<Adjacency>& matrices, bool weighted, bool halve) {
  EdgeList list{.vertices = matrices.front().size()};
  const bool layered = matrices.size() > 1;
  for (const Adjacency& matrix : matrices) {
    for (Vertex u = 0; u < matrix.size(); ++u) {
      for (auto arc = matrix.offsets[u]; arc < matrix.offsets[u + 1]; ++arc) {
        if (halve && matrix.targets[arc] < u) continue;
        list.edges.push_back({u, matrix.targets[arc]});
        if (weighted) list.weights.push_back(matrix.weight(arc));
        if (layered) list.layers.push_back(list.layer_names.size());
      }
    }
    if (layered) list.layer_names.push_back(std::to_string(list.layer_names.size()));
  }
  return list;
}

}  // namespace

AdjacencyMatrix::AdjacencyMatrix(std::int64_t rows, std::int64_t columns, std::size_t entries)
    : size_(rows) {
  if (rows != columns || rows < 0 || rows > std::numeric_limits<Vertex>::max()) {
    throw InputError("an adjacency matrix is square, with fewer than 2^31 rows, and this one is " +
                     std::to_string(rows) + " by " + std::to_string(columns));
  }
  offsets_.reserve(rows + 1);
  targets_.reserve(entries);
}

void AdjacencyMatrix::add_weight(std::int64_t column, double value) {
  const auto weight = static_cast<float>(value);
  if (!std::isfinite(weight)) refuse(column, "is not finite in single precision");
  weights_.resize(targets_.size(), 1);
  weights_.push_back(weight);
}

void AdjacencyMatrix::end_row() {
  if (std::ssize(targets_) > max_arcs) refuse(last_column_, "is past the limit of 2^31 entries");
  offsets_.push_back(targets_.size());
  last_column_ = -1;
}

void AdjacencyMatrix::refuse(std::int64_t column, const char* cause) const {
  throw InputError("the matrix's entry (" + std::to_string(row()) + ", " + std::to_string(column) +
                   ") " + cause);
}

Adjacency AdjacencyMatrix::release() && {
  if (row() != size_ || offsets_.back() != targets_.size()) {
    throw InputError("the matrix has " + std::to_string(size_) + " rows, and each must end once");
  }
  return {std::move(offsets_), std::move(targets_), std::move(weights_)};
}

Graph make_graph(std::vector<AdjacencyMatrix> layers, const MatrixOptions& options,
                 Dropped* dropped) {
  if (layers.empty() || layers.size() > std::numeric_limits<std::uint16_t>::max()) {
    throw InputError("a graph has from 1 to 65535 layers");
  }
  std::vector<Adjacency> matrices;
  Dropped left_out;
  bool has_weights = false;
  for (AdjacencyMatrix& layer : layers) {
    left_out.self_loops += layer.self_loops();
    const Adjacency& matrix = matrices.emplace_back(std::move(layer).release());
    if (matrix.size() != matrices.front().size()) throw InputError("the layers differ in size");
    has_weights = has_weights || !matrix.weights.empty();
  }
  if (dropped != nullptr) *dropped = left_out;
  const bool symmetric = std::all_of(matrices.begin(), matrices.end(), is_symmetric);
  const bool directed = options.directed.value_or(!symmetric);
  const bool weighted = options.weighted.value_or(has_weights);

  if (matrices.size() == 1 && symmetric && !directed && weighted == has_weights) {
    const Adjacency& matrix = matrices.front();
    return {{matrix.offsets, matrix.targets, {}}, {{"", matrix, matrix}}, false, weighted, {}};
  }
  EdgeList list = entries_of(matrices, weighted, symmetric && !directed);
  list.directed = directed;
  return make_graph(std::move(list));
}

}  // namespace corrmatch
