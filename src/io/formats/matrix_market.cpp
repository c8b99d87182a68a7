// Matrix Market, as coordinates or as an array. "general" is directed, and a zero is no edge.
#include <fmt/format.h>

#include "io/formats/formats.hpp"

namespace corrmatch::io {

void parse_matrix_market(const Text& text, Draft& draft) {
  std::string_view rest = trim(text.body());
  const std::string_view first_line = take_line(rest);
  const std::string banner = lower(first_line);
  std::string_view words = banner;
  const bool known = take_word(words).ends_with("matrixmarket") && take_word(words) == "matrix";
  const std::string_view storage = take_word(words);
  const std::string_view field = take_word(words);
  const std::string_view symmetry = take_word(words);
  if (!known || !is_among(storage, "coordinate array") ||
      !is_among(field, "pattern real double integer unsigned-integer") ||
      !is_among(symmetry, "general symmetric skew-symmetric")) {
    text.fail(first_line,
              "expected a banner such as '%%MatrixMarket matrix coordinate real "
              "general', with no complex numbers");
  }
  Rows row(text, rest, blanks);
  row.next_data();
  const Vertex size = draft.vertex_count(text, row[0]);
  if (draft.vertex_count(text, row[1]) != size) {
    row.fail(fmt::format("an adjacency matrix is square, and this is {} by {}", row[0], row[1]));
  }
  const bool general = symmetry == "general";
  const bool skew = symmetry == "skew-symmetric";
  const bool pattern = field == "pattern";
  draft.directed = general || skew;
  draft.number_vertices(size, 1);
  const auto add = [&](Vertex u, Vertex v, std::size_t column) {
    const double weight = pattern ? 1 : row.number(column, "entry");
    if (weight == 0) return;
    draft.edges.push_back({u, v});
    if (!pattern) draft.set_weight(weight);
    if (!skew) return;
    draft.edges.push_back({v, u});
    if (!pattern) draft.set_weight(-weight);
  };
  const auto advance = [&] {
    if (!row.next_data()) row.fail("the file ends before all the entries that it declares");
  };
  if (storage == "coordinate") {
    for (auto left = text.integer(row[2], 0, max_arcs, "a number of entries"); left > 0; --left) {
      advance();
      const Vertex u = draft.vertex(text, row[0]);
      add(u, draft.vertex(text, row[1]), 2);
    }
  } else {
    for (Vertex v = 0; v < size; ++v) {
      for (Vertex u = general ? 0 : v + (skew ? 1 : 0); u < size; ++u) {
        advance();
        add(u, v, 0);
      }
    }
  }
  if (row.next_data()) row.fail("there are more entries than the file declares");
}

}  // namespace corrmatch::io
