// The kernel of `stream`: the log odds of 64 vertices of A against a run of the vertices of B.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "corrmatch/graph.hpp"
#include "numeric/huge_pages.hpp"

namespace corrmatch::stream {

/// The rows of a panel. A byte for each fills a cache line.
inline constexpr int lanes = 64;

/// Features are multiplied for so many lanes and columns at once.
inline constexpr int strip = 16;
inline constexpr int column_group = 4;

inline constexpr int fine_block = 16;

using Lanes = std::array<float, lanes>;

/// For one vertex y of B and each row u, the messages of the pairs (x, y) with x next to u.
struct alignas(lanes) Line {
  std::array<std::uint8_t, lanes> bytes;

  /// Even and odd bytes are summed apart.
  static int lane_of(int byte) { return byte / 2 + byte % 2 * (lanes / 2); }
};

/// What applies to one pair alone: its votes are multiplied by `keep`, and `add` is added.
struct Exception {
  Vertex column;
  std::int32_t lane;
  float keep;
  float add;
  int level = 0;  ///< In the earlier lists, or 0.
};

/// What the scan found at an exception.
struct Reading {
  float votes;  ///< In nats, before `keep`.
  float log_odds;
};

/// What all panels know of one vertex of B.
struct Column {
  float offset;
  float degree;      ///< Over the mean degree.
  float mean_votes;  ///< Over the rows.
  float fine_offset = 0;
};

/// The log odds of lane r and column v are
///
///     feature_unit · Σ_k features(r, k) · column_features(v, k) + vote_unit · Σ_{y next to v}
///     lines[y][r]
///     + offsets[r] + columns[v].offset − degrees[r] · columns[v].mean_votes − mean_votes[r] ·
///     columns[v].degree.
///
/// Most features are those of large trees, and matter only to pairs that are likely anyway. So the
/// product of the `fine` ones, and the two fine offsets, are added only to exceptions and to pairs
/// above their bars.
struct Panel {
  int feature_pairs = 0;
  std::vector<std::int16_t> features;             ///< In the order of `place`.
  const std::int16_t* column_features = nullptr;  ///< By column, in whole groups.
  float feature_unit = 0;

  int fine_count = 0;              ///< A multiple of `fine_block`.
  std::vector<std::int16_t> fine;  ///< By lane.
  const std::int16_t* column_fine = nullptr;
  Lanes fine_offsets{};

  std::span<const Adjacency> graphs;  ///< One for each kind of edge, or none without votes.
  std::size_t height = 0;             ///< The lines of one kind.
  std::vector<Line, numeric::PageAllocator<Line>> lines;  ///< By kind of edge, then by vertex.
  std::vector<std::uint8_t, numeric::PageAllocator<std::uint8_t>> rows;  ///< Room for making them.
  float vote_unit = 0;

  std::span<const Column> columns;
  Lanes offsets{};
  Lanes degrees{};
  Lanes mean_votes{};
  std::vector<Exception> exceptions;  ///< By column.
  float most = 0;                     ///< Greater log odds count as this in the sums.

  std::size_t place(int lane, std::size_t feature) const {
    return ((lane / strip * static_cast<std::size_t>(feature_pairs) + feature / 2) * strip +
            lane % strip) *
               2 +
           feature % 2;
  }
};

struct Hit {
  Vertex column;
  float log_odds;
};

struct Tally {
  Lanes bars{};  ///< Log odds above these are hits.
  std::array<std::vector<Hit>, lanes> hits;
  std::vector<Reading> readings;  ///< One for each exception, if it is not empty.
  Lanes row_sums{};               ///< Of the odds, within 3%.
  std::vector<std::int64_t>
      column_sums;  ///< The same in units of 1 / `sum_unit`, if it is not empty.
};

inline constexpr float sum_unit = 256;

/// Moves a strip of rows of `count` bytes, a multiple of `strip`, into the lines from `first_byte`
/// on. It leaves the rows zero.
void turn_into_lines(std::uint8_t* rows, std::size_t count, int first_byte, Line* lines);

/// Adds the columns from `first`, which begins a group, to `last` to the tally.
void scan(const Panel& panel, Vertex first, Vertex last, Tally& tally);

}  // namespace corrmatch::stream
