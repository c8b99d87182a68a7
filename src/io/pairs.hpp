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
  /// `header` is the user's word on a first row that is not a pair of vertices. With
  /// `skip_unknown`, a row with a name that its graph lacks is passed over.
  PairReader(const Graph& a, const Graph& b, std::optional<bool> header = {},
             bool skip_unknown = false)
      : a_(a), b_(b), header_(header), skip_unknown_(skip_unknown) {}

  /// Throws `InputError` with the line and the name for an unknown or repeated vertex. `notes` gets
  /// the count of the rows that were passed over.
  std::vector<ScoredPair> parse(const Text& text, PairKind kind,
                                std::vector<std::string>* notes = nullptr) const;
  std::vector<ScoredPair> read(const std::filesystem::path& path, PairKind kind,
                               std::vector<std::string>* notes = nullptr) const;

 private:
  NameTable a_;
  NameTable b_;
  std::optional<bool> header_;
  bool skip_unknown_;
};

Matching to_matching(std::span<const ScoredPair> pairs, Vertex size_a);

}  // namespace corrmatch::io
