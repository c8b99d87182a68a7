// Edge lists: two names a row, or one for a vertex without edges. Names are numbered in batches,
// so that their cache misses overlap.
#include <fmt/format.h>

#include <array>

#include "graph/huge_pages.hpp"
#include "io/edge_columns.hpp"
#include "io/formats/formats.hpp"
#include "io/formats/lookalikes.hpp"

namespace corrmatch::io {
namespace {

/// What the comments at the top say about the graph.
struct Preamble {
  std::string dialect{};
  std::optional<bool> directed{};
  bool weighted = false;
  bool bipartite = false;
  bool dynamic = false;  ///< KONECT's rows add or remove an edge, each at its time.
};

Preamble read_preamble(std::string_view rest) {
  Preamble preamble;
  while (!rest.empty()) {
    const std::string_view line = trim(take_line(rest));
    if (line.empty()) continue;
    if (!is_marked(line)) break;
    const std::string comment = lower(line.substr(1));
    std::string_view words = comment;
    const std::string_view first = take_word(words);
    const std::string_view second = take_word(words);
    if (line.front() == '%' && is_among(first, "sym asym bip")) {
      const bool weighted =
          second.ends_with("signed") || (second.ends_with("weighted") && second != "unweighted");
      return {"konect", first == "asym", weighted, first == "bip", second == "dynamic"};
    }
    if (is_among(first, "directed undirected") && is_among(second, "graph graph:")) {
      preamble = {"snap", first == "directed"};
    }
  }
  return preamble;
}

class EdgeListReader {
 public:
  EdgeListReader(const Rows& rows, Draft& draft)
      : draft_(draft),
        preamble_(read_preamble(rows.rest())),
        table_(open_table(rows, draft.options)) {
    draft.directed = preamble_.directed;
    if (table_.title_rows > 0) {
      draft.notes.push_back(fmt::format("rows skipped above the header: {}", table_.title_rows));
    }
    Rows first = table_.rows;
    while (first.next_data() && first.size() < 2) continue;
    dictionaries_ = first.size() == 3 && first[2].starts_with('{') && first[2].ends_with('}');
    if (dictionaries_ || preamble_.dynamic) {
      columns_ = {.first = table_.first, .second = table_.second};
    } else {
      columns_ = choose_edge_columns(table_, draft.options, preamble_.weighted);
    }
    if (columns_.directed) draft.directed = true;
    draft.repeats = columns_.repeats;
  }

  std::string read() {
    Rows row = table_.rows;
    if (!has_header()) check_not_matrix(table_, draft_.options);
    if (preamble_.dialect.empty()) check_ends(table_, draft_.options);
    if (!has_header()) check_shape(table_, draft_.options);
    if (draft_.options.columns.empty()) check_spelling(table_);
    const std::string_view rest = row.rest();
    reserve_huge(draft_.edges, std::count(rest.begin(), rest.end(), '\n') + 1);
    std::vector<std::string_view> doubtful;
    while (row.next()) {
      if (row.doubtful() || repeats_header(row)) {
        doubtful.push_back(row.line());
      } else {
        add(row);
      }
    }
    flush();
    settle(std::move(doubtful));
    for (const std::string_view name : lone_names_) check_lone_name(row.text(), name, draft_.names);
    if (!has_header()) check_counts(table_, draft_);
    if (preamble_.dynamic) {
      draft_.edges = edges_at_the_end(draft_.edges, events_, *preamble_.directed);
      draft_.notes.emplace_back(
          "the rows add and remove edges, and those left at the end were read");
    }
    if (columns_.note.empty() && grew_ && !draft_.discards_weights()) {
      columns_.note = "further columns were ignored (see --weighted and --layers)";
    }
    if (!columns_.note.empty()) draft_.notes.insert(draft_.notes.begin(), columns_.note);
    if (dashes_ > 0)
      draft_.notes.push_back(
          fmt::format("rows with '-' for an end, which are no edges: {}", dashes_));
    if (!preamble_.dialect.empty()) return preamble_.dialect;
    return row.separator() == ',' || row.separator() == ';' ? "csv" : "edges";
  }

 private:
  bool has_header() const { return !table_.header.names.empty(); }

  void add(const Rows& row) {
    if (row.unclosed()) row.fail("a quote is never closed");
    std::string_view from = row[table_.first];
    std::string_view to = row[table_.second];
    if (columns_.joint) std::tie(from, to) = split_joint(row);
    if (columns_.dashes && (from == "-" || to == "-")) {
      ++dashes_;
      flush();
      if (from != to && !from.empty() && !to.empty()) draft_.names.add(from == "-" ? to : from);
      return;
    }
    if (from.empty() || to.empty()) return add_lone(row, from.empty() ? to : from);
    if (row.size() != width_) check_width(row);

    if (preamble_.bipartite) {  // KONECT numbers each side from 1.
      from = sides_.emplace_back("L").append(from);
      to = sides_.emplace_back("R").append(to);
    }
    pending_[waiting_++] = from;
    pending_[waiting_++] = to;
    draft_.edges.emplace_back();
    if (columns_.weight) draft_.set_weight(weight_of(row, *columns_.weight));
    if (columns_.layer) draft_.set_layer(row[*columns_.layer]);
    if (columns_.direction) add_direction(row, lower(row[*columns_.direction]));
    if (dictionaries_) add_dictionary(row.text(), row.line(), row[2], draft_);
    if (preamble_.dynamic) {
      events_.push_back({row.size() > 3 ? row.number(3, "time") : 0,
                         row.size() < 3 || row.number(2, "change") > 0});
    }
    if (waiting_ == pending_.size()) flush();
  }

  std::pair<std::string_view, std::string_view> split_joint(const Rows& row) const {
    const std::string_view name = row[columns_.first];
    const std::string joint = fmt::format(" ({}) ", row[*columns_.joint]);
    const std::size_t at = name.find(joint);
    if (at == std::string_view::npos)
      row.fail("expected " + cite("x" + joint + "y") + ", and found " + cite(name));
    return {trim(name.substr(0, at)), trim(name.substr(at + joint.size()))};
  }

  double weight_of(const Rows& row, std::size_t column) const {
    if (columns_.weight_label.empty()) return row.number(column, "weight");
    return finite_number(row.text(), row.line(), labelled_value(row[column], columns_.weight_label),
                         "weight");
  }

  /// Files that were joined end to end repeat their header.
  bool repeats_header(const Rows& row) const {
    if (!has_header() || row[table_.first].empty()) return false;
    if (table_.first >= table_.header.titles.size()) return false;
    const std::string& title = table_.header.titles[table_.first];
    return row[table_.first].size() == title.size() &&
           (row[table_.first].front() | 0x20) == (title.front() | 0x20) &&
           plain_name(row[table_.first]) == table_.header.names[table_.first] &&
           Header(row).names == table_.header.names;
  }

  void add_lone(const Rows& row, std::string_view name) {
    if (name.empty()) row.fail("the row has no vertex name");
    if (columns_.weight && to_number(row[*columns_.weight]).value_or(0) != 0) {
      if (!is_among(lower(name), "total sum")) row.fail("the row has a weight and only one vertex");
      draft_.notes.emplace_back("a row of totals was skipped");
      return;
    }
    flush();
    draft_.names.add(name);
    if (row.size() == 1 && name.find_first_of(" \t,;") != std::string_view::npos &&
        !row.line().starts_with('"')) {
      lone_names_.push_back(name);
    }
  }

  void add_direction(const Rows& row, const std::string& word) {
    if (word.empty()) return;
    if (!is_among(word, "directed undirected")) {
      row.fail("expected Directed or Undirected, and found " + cite(word));
    }
    draft_.set_directed(word == "directed");
  }

  /// A row that is wider than the others may hold a name with the separator in it.
  void check_width(const Rows& row) {
    if (dictionaries_) return;
    const std::size_t earlier = std::exchange(width_, row.size());
    grew_ |= earlier > 0 && row.size() > earlier && !preamble_.dynamic;
    if (!draft_.options.columns.empty() || preamble_.dialect == "konect") return;
    const Rows& wide = row.size() > earlier ? row : (widest_ ? *widest_ : row);
    const bool third_like_name = wide.size() > 2 && !wide[2].empty() &&
                                 is_numeric(wide[2]) == is_numeric(wide[1]) &&
                                 !(wide.size() == 3 && is_numeric(wide[2]));
    const std::size_t expected = has_header() ? table_.header.names.size() : earlier;
    const bool shifted = wide.size() > 3 && !is_numeric(wide[2]) && is_numeric(wide[3]) &&
                         std::min(earlier, row.size()) == 3;
    if (has_header() ? row.size() > expected : earlier > 0 && (third_like_name || shifted)) {
      row.fail(
          fmt::format("this row has {} fields, and {} has {}. Quote names that hold the "
                      "separator, choose columns with --columns, or give --format adjlist",
                      row.size(), has_header() ? "the header" : "an earlier one", expected));
    }
    if (row.size() > earlier) widest_ = row;
  }

  void flush() {
    std::array<Vertex, batch_names> numbers;
    draft_.names.add(std::span(pending_).first(waiting_), numbers);
    Edge* edge = draft_.edges.data() + draft_.edges.size() - waiting_ / 2;
    for (std::size_t i = 0; i < waiting_; i += 2) *edge++ = {numbers[i], numbers[i + 1]};
    waiting_ = 0;
    if (preamble_.bipartite) sides_.clear();
  }

  bool is_vertex(std::string_view name) const { return draft_.names.find(name) != no_vertex; }

  /// Whether the other rows show that "#x y", or a second "source target", is an edge.
  bool is_edge(const Rows& row, bool has_marked_names) const {
    if (!row.doubtful()) return is_vertex(row[table_.first]) || is_vertex(row[table_.second]);
    if (has_header() && Header(row).names == table_.header.names) return false;
    if (is_vertex(row[0])) return true;
    if (row.size() < 2 || (width_ != 0 && row.size() != width_)) return false;
    if (is_marked(row[1]) && !is_comment(row[1])) return true;
    if (is_vertex(row[0].substr(1))) return false;  // An edge that was commented out.
    return has_marked_names || (has_header() && row.separator() != blanks) ||
           (is_vertex(row[1]) && !to_integer(row[1]));
  }

  /// In two passes, because a name like "#x" from the first vouches for others of its kind.
  void settle(std::vector<std::string_view> doubtful) {
    std::int64_t skipped = 0;
    for (int pass = 0; pass < 2 && !doubtful.empty(); ++pass) {
      bool has_marked_names = draft_.names.size() == 0 && doubtful.size() > 1;
      for (Vertex u = 0; u < draft_.names.size(); ++u)
        has_marked_names |= is_marked(draft_.names[u]);
      skipped = 0;
      std::erase_if(doubtful, [&](std::string_view line) {
        Rows row(table_.rows.text(), line, table_.rows.separator());
        if (!row.next() || !is_edge(row, has_marked_names && pass == 1)) {
          skipped += row.size() == width_ ? 1 : 0;
          return false;
        }
        add(row);
        flush();
        return true;
      });
    }
    if (skipped > 0) {
      draft_.notes.push_back(
          fmt::format("rows taken as comments or repeated headers: {} (quote a "
                      "name that begins with # or %)",
                      skipped));
    }
  }

  static constexpr std::size_t batch_names = 128;

  Draft& draft_;
  Preamble preamble_;
  Table table_;
  EdgeColumns columns_;
  bool dictionaries_ = false;
  std::vector<Event> events_;
  std::int64_t dashes_ = 0;
  bool grew_ = false;  ///< A row is wider than the one before it.
  std::size_t width_ = 0;
  std::optional<Rows> widest_;
  std::array<std::string_view, batch_names> pending_;
  std::size_t waiting_ = 0;
  std::deque<std::string> sides_;
  std::vector<std::string_view> lone_names_;
};

}  // namespace

std::string parse_edge_list(const Rows& rows, Draft& draft) {
  return EdgeListReader(rows, draft).read();
}

}  // namespace corrmatch::io
