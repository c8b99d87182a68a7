// The store of an alignment: its finished matches, and the naming that they gave.
#pragma once

#include "corrmatch/align.hpp"
#include "store/files.hpp"

namespace corrmatch::store {

/// A graph matched with another, in round 0, or later with what all the others say together.
struct Pairing {
  std::int32_t round = 0;
  std::int32_t graph = 0;
  std::int32_t other = -1;
  Verdict verdict = Verdict::no_match;
  std::int64_t common_edges = 0;
  Rival rival{};  ///< It has no rows if there is none.

  struct Row {
    Vertex partner = no_vertex;
    float confidence = 0;
    float absent = 0;
  };
  std::vector<Row> rows{};  ///< One for each vertex of `graph`.
};

struct StoredNaming {
  std::string summary_text;
  std::string summary_json;
  std::string excerpt;  ///< `io::excerpt_json`.
  std::vector<Identity> rows;
};

struct StoredAlignment {
  Header header;
  std::vector<Pairing> pairings;
  std::optional<StoredNaming> naming;  ///< None until a launch has ended in order.
};

void write_alignment(const std::filesystem::path& path, const StoredAlignment& stored);
StoredAlignment read_alignment(const std::filesystem::path& path);

}  // namespace corrmatch::store
