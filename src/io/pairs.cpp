// The graphs' names settle what an edge list must guess: a row of two vertices is never a header or
// a comment.
#include "io/pairs.hpp"

#include <fmt/format.h>

#include <array>
#include <functional>

#include "io/spelling.hpp"
#include "io/table.hpp"

namespace corrmatch::io {
namespace {

constexpr std::size_t batch_rows = 64;
constexpr std::string_view header_advice =
    ". If this row is a header, give --header, or name the columns a and b";

struct Side {
  const NameTable& names;
  const char* graph;
  std::size_t column;
  std::array<std::string_view, batch_rows> fields{};
  std::array<Vertex, batch_rows> numbers{};
};

/// Also finds a name that was written for a spreadsheet, as ="007".
Vertex find_guarded(const NameTable& names, std::string_view field) {
  const Vertex plain = names.find(field);
  if (plain != no_vertex || !field.starts_with("=\"") || !field.ends_with('"')) return plain;
  std::string name;
  for (std::size_t i = 2; i + 1 < field.size(); i += field[i] == '"' ? 2 : 1) name += field[i];
  return names.find(name);
}

/// Why a name is unknown.
std::string unknown_name(const Side& side, std::string_view name) {
  std::string cause = fmt::format("{} is not a vertex of {}", cite(name), side.graph);
  const std::string usual = usual_spelling(name).value_or(std::string(name));
  for (Vertex u = 0; u < side.names.size(); ++u) {
    if (side.names[u] != usual && usual_spelling(side.names[u]) != usual) continue;
    return fmt::format("{}, which spells it {}{}", cause, cite(side.names[u]),
                       to_integer(usual) ? "" : ", in another form of Unicode");
  }
  return cause;
}

void check_one_to_one(const Text& text, std::span<const ScoredPair> pairs,
                      std::span<const char* const> lines, const Side& side,
                      Vertex ScoredPair::*member) {
  std::vector<bool> used(side.names.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const Vertex u = pairs[i].*member;
    if (used[u]) {
      const auto earlier = std::find_if(pairs.begin(), pairs.end(),
                                        [&](const ScoredPair& pair) { return pair.*member == u; });
      text.fail({lines[i], 0},
                fmt::format("vertex {} of {} is used twice, first on line {}", cite(side.names[u]),
                            side.graph, text.line_of({lines[earlier - pairs.begin()], 0})));
    }
    used[u] = true;
  }
}

void check_distinct(const Text& text, std::span<const ScoredPair> pairs,
                    std::span<const char* const> lines, const Side& a, const Side& b) {
  std::vector<std::tuple<Vertex, Vertex, const char*>> sorted(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) sorted[i] = {pairs[i].a, pairs[i].b, lines[i]};
  std::sort(sorted.begin(), sorted.end());
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    const auto [u, v, line] = sorted[i];
    if (const auto [x, y, earlier] = sorted[i - 1]; u == x && v == y) {
      text.fail({line, 0},
                fmt::format("the pair {}, {} is given twice, first on line {}", cite(a.names[u]),
                            cite(b.names[v]), text.line_of({earlier, 0})));
    }
  }
}

double score_of(const Rows& row, std::size_t column, PairKind kind) {
  if (kind == PairKind::similarity) return row.number(column, "score");
  if (kind == PairKind::known || row[column].empty()) return 1;
  const double confidence = row.number(column, "confidence");
  if (confidence < 0 || confidence > 1) {
    row.fail("the confidence " + cite(row[column]) + " is not from 0 to 1");
  }
  return confidence;
}

/// Rows that are tried with each separator, and that may hold a title and a header.
constexpr int top_rows = 20;

bool is_pair(const Rows& row, const NameTable& a, const NameTable& b) {
  return a.find(row[0]) != no_vertex && b.find(row[1]) != no_vertex && row[2] != "confidence";
}

/// Split at the separator that gives the most pairs of vertices.
Rows pair_rows(const Text& text, const NameTable& a, const NameTable& b) {
  std::pair<int, char> best{0, blanks};
  for (const char separator : {'\t', ',', ';', blanks}) {
    Rows row = open_rows(text, std::string(1, separator));
    int pairs = 0;
    for (int i = 0; i < top_rows && row.next(); ++i) {
      pairs += is_pair(row, a, b) || Header(row).ends() ? 1 : 0;
    }
    if (pairs > best.first) best = {pairs, separator};
  }
  return open_rows(text, std::string(best.first > 0 ? 1 : 0, best.second));
}

/// The table, past a title and a header if it has them.
Table open_pairs(const Text& text, const NameTable& a, const NameTable& b,
                 std::optional<bool> header, bool skip_unknown) {
  const Rows start = pair_rows(text, a, b);
  Rows row = start;
  for (int i = 0; i < top_rows && row.next() && !is_pair(row, a, b); ++i) {
    const auto ends = Header(row).ends();
    if (!ends) continue;
    const bool has_vertex = a.find(row[0]) != no_vertex || b.find(row[1]) != no_vertex;
    if (!has_vertex || !ends->serial || plain_name(row[ends->first]) == "a")
      return {row, Header(row), ends->first, ends->second};
  }
  row = start;
  while (row.next() && row.doubtful() && !is_pair(row, a, b)) continue;
  if (row.size() == 0 || is_pair(row, a, b)) return {start, {}};
  if (header.value_or(false)) return {row, Header(row)};
  // Among rows that are passed over, a header is one more, unless it has a word for the score.
  if (skip_unknown && row.size() > 2 && !is_numeric(row[2])) return {row, Header(row)};
  return {start, {}};
}

}  // namespace

std::vector<ScoredPair> PairReader::parse(const Text& text, PairKind kind,
                                          std::vector<std::string>* notes) const {
  Table table = open_pairs(text, a_, b_, header_, skip_unknown_);
  const std::size_t score = table.header.find("confidence score similarity probability weight")
                                .value_or(std::max(table.first, table.second) + 1);
  std::array<Side, 2> sides{{{a_, "A", table.first}, {b_, "B", table.second}}};
  std::vector<ScoredPair> pairs;
  std::vector<const char*> lines;
  std::size_t waiting = 0;
  std::int64_t unknown = 0;
  std::string_view first_unknown;
  std::string cause;
  const auto is_known = [](const ScoredPair& pair) {
    return pair.a != no_vertex && pair.b != no_vertex;
  };
  const auto flush = [&] {
    for (Side& side : sides) side.names.find(std::span(side.fields).first(waiting), side.numbers);
    for (std::size_t i = 0, at = pairs.size() - waiting; i < waiting; ++i, ++at) {
      for (Side& side : sides) {
        Vertex& number = side.numbers[i];
        if (number == no_vertex) number = find_guarded(side.names, side.fields[i]);
        if (number != no_vertex || !cause.empty()) continue;
        first_unknown = {lines[at], 0};
        cause = unknown_name(side, side.fields[i]);
      }
      pairs[at].a = sides[0].numbers[i];
      pairs[at].b = sides[1].numbers[i];
      unknown += is_known(pairs[at]) ? 0 : 1;
    }
    waiting = 0;
  };
  for (Rows& row = table.rows; row.next();) {
    if (row.doubtful() && sides[table.first == 0 ? 0 : 1].names.find(row[0]) == no_vertex) continue;
    for (Side& side : sides) {
      side.fields[waiting] = row[side.column];
      if (row[side.column].empty()) row.fail("expected two names, and found " + cite(row.line()));
    }
    if (pairs.empty() && !header_ && table.header.names.empty() && kind != PairKind::known &&
        !row[score].empty() && !is_numeric(row[score]) && !is_pair(row, a_, b_)) {
      row.fail(unknown_name(sides[0], row[0]) + std::string(header_advice));
    }
    pairs.push_back({.score = score_of(row, score, kind)});
    lines.push_back(row.line().data());
    if (++waiting == batch_rows) flush();
  }
  flush();
  if (unknown > 0 && (!skip_unknown_ || unknown == std::ssize(pairs))) {
    const bool may_be_header = !header_ && table.header.names.empty() &&
                               first_unknown.data() == lines.front() &&
                               pairs.front().a == no_vertex && pairs.front().b == no_vertex;
    text.fail(first_unknown,
              fmt::format("{}. Rows with a name that its graph lacks: {} of {}{}{}", cause, unknown,
                          pairs.size(),
                          unknown < std::ssize(pairs) ? ", which --skip-unknown leaves out" : "",
                          may_be_header ? header_advice : ""));
  }
  if (unknown > 0) {
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      if (!is_known(pairs[i])) lines[i] = nullptr;
    }
    std::erase(lines, nullptr);
    std::erase_if(pairs, std::not_fn(is_known));
    if (notes != nullptr) {
      notes->push_back(
          fmt::format("{}: rows skipped for a name that its graph lacks: {}. On line {}, {}",
                      text.file(), unknown, text.line_of(first_unknown), cause));
    }
  }
  if (kind == PairKind::similarity) {
    check_distinct(text, pairs, lines, sides[0], sides[1]);
  } else {
    check_one_to_one(text, pairs, lines, sides[0], &ScoredPair::a);
    check_one_to_one(text, pairs, lines, sides[1], &ScoredPair::b);
  }
  return pairs;
}

std::vector<ScoredPair> PairReader::read(const std::filesystem::path& path, PairKind kind,
                                         std::vector<std::string>* notes) const {
  return parse(Text(display_name(path), read_bytes(path)), kind, notes);
}

Matching to_matching(std::span<const ScoredPair> pairs, Vertex size_a) {
  Matching matching(size_a, no_vertex);
  for (const ScoredPair& pair : pairs) matching[pair.a] = pair.b;
  return matching;
}

}  // namespace corrmatch::io
