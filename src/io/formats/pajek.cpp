// Pajek: sections that begin with '*'. Relations, as in `*Arcs :2 "likes"`, are the edge types.
#include <fmt/format.h>

#include "io/entities.hpp"
#include "io/formats/formats.hpp"

namespace corrmatch::io {
namespace {

class PajekReader {
 public:
  PajekReader(const Rows& rows, Draft& draft) : row_(rows), draft_(draft) {}

  /// Begins at the row of "*Vertices".
  void read() {
    const Vertex size = draft_.vertex_count(row_.text(), row_[1]);
    if (!row_[2].empty()) first_mode_ = row_.text().integer(row_[2], 0, size, "a size of mode");
    draft_.number_vertices(size, 1);
    std::vector<std::string> labels(size);
    while (next_in_section()) labels[vertex(0)] = decode_entities(label());
    while (row_.size() > 0) {
      const std::string section = lower(row_[0]);
      if (is_among(section, "*network *vertices *partition *vector *permutation *cluster")) break;
      layer_ = row_[1].starts_with(':') && row_[2].empty() ? row_[1].substr(1) : row_[2];
      arcs_ = section.starts_with("*arcs") || (section == "*matrix" && first_mode_ == 0);
      if (is_among(section, "*arcs *edges")) {
        read_pairs();
      } else if (is_among(section, "*arcslist *edgeslist")) {
        read_lists();
      } else if (section == "*matrix") {
        read_matrix();
      } else {
        row_.fail("unknown section " + cite(row_[0]));
      }
    }
    if (draft_.options.names != "id") draft_.use_labels(labels);
  }

 private:
  bool next_in_section() { return row_.next_data() && !row_.line().starts_with('*'); }
  Vertex vertex(std::size_t column) const { return draft_.vertex(row_.text(), row_[column]); }

  /// igraph and NetworkX write \" and \\ inside quotes.
  std::string label() const {
    std::string_view rest = row_.line();
    take_word(rest);
    rest = trim(rest);
    std::string text;
    for (std::size_t i = 1; rest.starts_with('"') && i < rest.size(); ++i) {
      const std::string_view pair = rest.substr(i, 2);
      if (pair == R"(\")" || pair == R"(\\)" || pair == R"("")") {
        ++i;
      } else if (pair == "\"" || pair == "\" " || pair == "\"\t") {
        return text;
      }
      text += rest[i];
    }
    return std::string(row_[1]);
  }

  void add(Vertex from, Vertex to, std::string_view layer) {
    draft_.edges.push_back({from, to});
    draft_.set_directed(arcs_);
    if (!layer.empty()) draft_.set_layer(layer);
  }

  void read_pairs() {
    while (next_in_section()) {
      const std::size_t at = row_[0].ends_with(':') ? 1 : 0;  // As in "2: 4 5", of relation 2.
      const Vertex from = vertex(at);
      add(from, vertex(at + 1), at == 1 ? row_[0].substr(0, row_[0].size() - 1) : layer_);
      if (is_numeric(row_[at + 2])) draft_.set_weight(row_.number(at + 2, "weight"));
    }
  }

  void read_lists() {
    while (next_in_section()) {
      for (std::size_t i = 1; i < row_.size(); ++i) add(vertex(0), vertex(i), layer_);
    }
  }

  /// The matrix of a two-mode network has one mode's rows and the other's columns.
  void read_matrix() {
    const std::int64_t columns = draft_.names.size() - first_mode_;
    const std::int64_t entries = columns * (first_mode_ > 0 ? first_mode_ : columns);
    std::int64_t at = 0;
    while (next_in_section()) {
      for (std::size_t i = 0; i < row_.size(); ++i, ++at) {
        if (at == entries) row_.fail(fmt::format("the matrix has more than {} entries", entries));
        const double weight = row_.number(i, "entry");
        if (weight == 0) continue;
        add(static_cast<Vertex>(at / columns), static_cast<Vertex>(first_mode_ + at % columns),
            layer_);
        if (weight != 1) draft_.set_weight(weight);
      }
    }
    if (at < entries) row_.fail(fmt::format("the matrix has {} of its {} entries", at, entries));
  }

  Rows row_;
  Draft& draft_;
  std::int64_t first_mode_ = 0;
  std::string_view layer_;
  bool arcs_ = false;
};

}  // namespace

void parse_pajek(const Text& text, Draft& draft) {
  // In a project file, partitions and vectors have a "*Vertices" too.
  std::vector<std::string_view> networks;
  bool in_network = true;
  for (std::string_view rest = text.body(); !rest.empty();) {
    const std::string_view start = rest;
    std::string_view line = trim(take_line(rest));
    if (!line.starts_with('*')) continue;
    const std::string section = lower(take_word(line));
    if (section == "*vertices" && in_network) networks.push_back(start);
    in_network = !is_among(section, "*partition *vector *permutation *cluster *hierarchy");
  }
  Rows rows(text, networks[draft.choose_graph(std::ssize(networks))], blanks);
  rows.next();
  PajekReader(rows, draft).read();
}

}  // namespace corrmatch::io
