// Tables of pairs, a vertex of A and a vertex of B in each row: seeds, truth, similarity, matches.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "io/name_table.hpp"
#include "io/text.hpp"

namespace corrmatch::io {

enum class PairKind {
  known,       ///< Seeds and truth: one-to-one, and every score is 1.
  match,       ///< One-to-one, with confidences from 0 to 1, or 1 where there are none.
  similarity,  ///< Any distinct pairs, each with a score.
};

class PairReader {
 public:
  /// `header` is the user's word on a first row that is not a pair of vertices.
  PairReader(const Graph& a, const Graph& b, std::optional<bool> header = {})
      : a_(a), b_(b), header_(header) {}

  /// Throws `InputError` with the line and the name for an unknown or repeated vertex.
  std::vector<ScoredPair> parse(const Text& text, PairKind kind) const;
  std::vector<ScoredPair> read(const std::filesystem::path& path, PairKind kind) const;

 private:
  NameTable a_;
  NameTable b_;
  std::optional<bool> header_;
};

Matching to_matching(std::span<const ScoredPair> pairs, Vertex size_a);

}  // namespace corrmatch::io
