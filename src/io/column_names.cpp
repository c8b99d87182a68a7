#include "io/column_names.hpp"

#include <array>
#include <map>
#include <vector>

#include "io/text.hpp"

namespace corrmatch::io {
namespace {

enum class Kind {
  ends,      ///< With any stem.
  arc,       ///< Likewise, and the graph is directed.
  serial,    ///< Vertices have such names too.
  of_known,  ///< Only beside a word for a vertex, since "start" is as often a time.
};

struct Marks {
  std::string_view first;
  std::string_view second;
  Kind kind;
};

/// The documented marks of an edge's two ends, the likeliest first.
constexpr std::array<Marks, 19> end_marks{{
    {"source src", "target dst dest destination tgt trg", Kind::ends},
    {"from", "to", Kind::ends},
    {"pre presynaptic presyn", "post postsynaptic postsyn", Kind::arc},
    {"upstream", "downstream", Kind::arc},
    {"sender", "receiver recipient", Kind::ends},
    {"bait", "prey", Kind::ends},
    {"regulator tf", "target", Kind::ends},
    {"ligand", "receptor", Kind::ends},
    {"origin", "destination dest", Kind::ends},
    {"citing", "cited", Kind::ends},
    {"start", "end", Kind::of_known},
    {"1", "2", Kind::serial},
    {"a", "b", Kind::serial},
    {"head", "tail", Kind::serial},
    {"parent", "child", Kind::serial},
    {"subject", "object", Kind::serial},
    {"u", "v", Kind::serial},
    {"i", "j", Kind::serial},
    {"x", "y", Kind::of_known},
}};

/// What is left of "source_node_id" or "protein1". Beside "source", any of them is as good as none.
constexpr std::string_view plain_stems = "id node nodeid name vertex";
constexpr std::string_view usual_stems = "node vertex id v x protein gene interactor";
/// Among several pairs, the first of these words decides. FlyWire's neurons are its roots.
constexpr std::string_view best_words = "symbol genesymbol root id ids name";
constexpr std::string_view vertex_words =
    "id ids name names label node vertex user person gene protein author actor character item "
    "interactor symbol genesymbol root neuron cell body bodyid uniprot entrez accession locus orf "
    "partner entity drug compound species word city airport station member account";
/// They say something about the ends, which is rarely all that a table has.
constexpr std::string_view side_words =
    "type types class organism taxid taxon tax synonym synonyms alias aliases alt role side group "
    "instance supervoxel category description annotation xref feature checksum nt";
constexpr std::string_view never_words =
    "date time timestamp year month day valid score weight count size length value degree port "
    "position pos coord lat lon lng latitude longitude y z database";
constexpr std::string_view column_words =
    "id name label node vertex user person friend follower followee followed gene protein author "
    "actor character parent child start end head tail left right first second origin source "
    "target from to src dst destination pre post ego alter citing cited item col column x y u v i "
    "j";

using Words = std::vector<std::string>;

/// "bodyId_pre2" is body, id, pre and 2.
Words words_of(std::string_view title) {
  enum Class { other, digit, small, capital };
  const auto class_at = [&](std::size_t i) {
    const unsigned char c = i < title.size() ? title[i] : ' ';
    if (c >= '0' && c <= '9') return digit;
    if (c >= 'A' && c <= 'Z') return capital;
    return (c >= 'a' && c <= 'z') || c >= 0x80 ? small : other;
  };
  Words words;
  Class before = other;
  for (std::size_t i = 0; i < title.size(); before = class_at(i++)) {
    const Class now = class_at(i);
    if (now == other) continue;
    if (now != before && !(before == capital && now == small)) words.emplace_back();
    words.back() += lower(title.substr(i, 1));
  }
  return words;
}

bool any_among(const Words& words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_among(word, list); });
}

std::string joined(const Words& words) {
  std::string text;
  for (const std::string& word : words) text += word;
  return text;
}

/// The other words, if one of `choices` is a word, or begins or ends the only one.
std::vector<Words> stems_of(const Words& words, std::string_view choices) {
  std::vector<Words> stems;
  while (!choices.empty()) {
    const std::string_view mark = take_word(choices);
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (words[i] != mark) continue;
      Words& stem = stems.emplace_back(words);
      stem.erase(stem.begin() + static_cast<std::ptrdiff_t>(i));
    }
    if (words.size() != 1 || words[0] == mark) continue;
    const std::string& word = words[0];
    if (word.starts_with(mark) && mark.size() > 1) stems.push_back({word.substr(mark.size())});
    if (word.ends_with(mark)) stems.push_back({word.substr(0, word.size() - mark.size())});
  }
  return stems;
}

constexpr int unknown_rank = 20;

/// Lower is likelier.
int rank_of(const Words& stem, Kind kind) {
  const std::string text = joined(stem);
  if (text.empty()) return kind == Kind::serial ? unknown_rank - 1 : 0;
  if (kind == Kind::serial ? is_among(text, usual_stems) : is_among(text, plain_stems)) {
    return (kind == Kind::serial ? 3 : 1) + (text == "name" ? 1 : 0);
  }
  if (any_among(stem, side_words)) return unknown_rank + 1;
  int rank = 4;
  for (std::string_view best = best_words; !best.empty(); ++rank) {
    if (any_among(stem, take_word(best))) return rank;
  }
  return any_among(stem, vertex_words) ? rank : unknown_rank;
}

}  // namespace

std::string plain_name(std::string_view title) {
  std::string name = lower(title);
  std::erase_if(name, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  return name;
}

bool is_column_word(std::string_view title) {
  std::string name = plain_name(title);
  name.resize(name.find_last_not_of("0123456789") + 1);
  if (is_among(name, column_words)) return true;
  for (const std::string_view suffix : {"id", "name", "a", "b"}) {
    if (name.ends_with(suffix) &&
        is_among(name.substr(0, name.size() - suffix.size()), column_words)) {
      return true;
    }
  }
  return false;
}

std::optional<Ends> find_ends(std::span<const std::string> titles) {
  constexpr std::size_t longest_title = 100;
  constexpr std::size_t most_columns = 1000;  // Past them, a table is a matrix.
  std::vector<Words> columns;
  for (const std::string& title : titles.first(std::min(titles.size(), most_columns))) {
    columns.push_back(title.size() <= longest_title ? words_of(title) : Words());
  }
  const std::string any_plain = "*";  // So that "source" meets "target_id".
  std::optional<Ends> best;
  int best_rank = unknown_rank + 2;
  bool tied = false;
  for (const auto& [first_marks, second_marks, kind] : end_marks) {
    std::map<std::string, std::size_t> seconds;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      for (const Words& stem : stems_of(columns[column], second_marks)) {
        seconds.emplace(joined(stem), column);
        const bool plain = stem.empty() || is_among(joined(stem), plain_stems);
        if (plain && kind == Kind::ends) seconds.emplace(any_plain, column);
      }
    }
    for (std::size_t column = 0; column < columns.size() && !seconds.empty(); ++column) {
      for (const Words& stem : stems_of(columns[column], first_marks)) {
        const std::string text = joined(stem);
        const int rank = rank_of(stem, kind);
        const bool plain = stem.empty() || is_among(text, plain_stems);
        auto second = seconds.find(text);
        if (second == seconds.end() && plain) second = seconds.find(any_plain);
        const bool named =
            any_among(stem, vertex_words) && (kind != Kind::of_known || rank < unknown_rank);
        if (second == seconds.end() || second->second == column || any_among(stem, never_words) ||
            (kind == Kind::serial && stem.empty() && first_marks == "1") ||
            (kind == Kind::of_known && !named)) {
          continue;
        }
        tied = rank == best_rank ? tied || best->first != column : tied && rank > best_rank;
        if (rank >= best_rank) continue;
        best_rank = rank;
        best = {column,
                second->second,
                text,
                kind == Kind::serial,
                named || rank < unknown_rank,
                kind == Kind::arc};
      }
    }
  }
  return tied && best_rank >= unknown_rank ? std::nullopt : best;
}

}  // namespace corrmatch::io
