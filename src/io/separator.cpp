// Choosing a table's separator. Each candidate splits the first lines, and the one whose rows look
// most like edges wins. Blanks also occur inside names, so they are weighed last.
#include <algorithm>
#include <array>

#include "io/table.hpp"

namespace corrmatch::io {
namespace {

constexpr std::string_view marks = "\t;,|";  // In order of preference.
/// Enough for a title or a few odd names not to decide.
constexpr std::size_t sample_lines = 200;

std::vector<std::string_view> sample(std::string_view rest, bool with_doubtful) {
  std::vector<std::string_view> lines;
  while (!rest.empty() && lines.size() < sample_lines) {
    const std::string_view line = take_line(rest);
    const std::string_view content = trim(line);
    if (with_doubtful ? is_comment(content) : is_marked(content)) continue;
    if (content.find_first_of(" \t;,|") != std::string_view::npos) lines.push_back(line);
  }
  return lines;
}

Rows split(const Text& text, std::string_view line, char separator) {
  Rows row(text, line, separator);
  row.next();
  return row;
}

/// 2 for two names and perhaps a weight, 1 for any other row of several fields, and 0 for the rest.
int fit(const Rows& row) {
  if (row.size() < 2) return 0;
  return row.size() == 2 || is_numeric(row[2]) || row[2].starts_with('{') ? 2 : 1;
}

/// The mark is inside a weight ("a b 0,5"), NetworkX's attributes, or numbers parted by any blanks.
bool is_incidental(const Rows& marked, const Rows& spaced) {
  if (spaced.size() == 3 && spaced[2].starts_with('{')) return marked[2] != spaced[2];
  if (marked.separator() == '\t') {
    return spaced.size() > marked.size() &&
           std::all_of(spaced.fields().begin(), spaced.fields().end(), is_numeric);
  }
  return spaced.size() >= 3 && is_numeric(spaced[2]) && marked[0].size() > spaced[0].size() &&
         spaced[1].find(marked.separator()) == std::string_view::npos;
}

struct Tally {
  char mark = blanks;
  int lines = 0;           ///< That the mark splits.
  int fit = 0;             ///< Of those lines.
  int spaced_fit = 0;      ///< Of the same lines, split at blanks.
  int spaced_only = 0;     ///< Lines that only blanks split.
  int spaced_numbers = 0;  ///< Of those, the ones that begin with two numbers.
  std::string_view example{};
};

Tally tally(const Text& text, const std::vector<std::string_view>& lines, char mark) {
  Tally sum{.mark = mark};
  for (const std::string_view line : lines) {
    const Rows marked = split(text, line, mark);
    const Rows spaced = split(text, line, blanks);
    // A quoted field must be a whole field.
    const bool cuts_quotes = marked[0].starts_with('"') && !spaced[0].starts_with('"');
    if (marked.size() < 2 || cuts_quotes || is_incidental(marked, spaced)) {
      sum.spaced_only += spaced.size() >= 2 ? 1 : 0;
      sum.spaced_numbers += is_numeric(spaced[0]) && is_numeric(spaced[1]) ? 1 : 0;
      continue;
    }
    if (sum.lines++ == 0) sum.example = line;
    sum.fit += fit(marked);
    sum.spaced_fit += fit(spaced);
  }
  return sum;
}

std::optional<char> mark_of_header(const Text& text, const std::vector<std::string_view>& lines) {
  for (std::size_t i = 0; i < std::min<std::size_t>(lines.size(), max_title_rows + 1); ++i) {
    for (const char mark : marks) {
      const Header header(split(text, lines[i], mark));
      // Further down, "a,b" is likelier to be two names.
      const auto ends = header.ends();
      if (ends && (i == 0 || !ends->serial || !ends->stem.empty())) return mark;
    }
  }
  return std::nullopt;
}

char find_separator(const Text& text) {
  std::vector<std::string_view> lines = sample(text.body(), false);
  if (lines.empty()) lines = sample(text.body(), true);
  if (const std::optional<char> mark = mark_of_header(text, lines)) return *mark;
  const std::string extension = extension_of(text.file());
  Tally best;
  for (const char mark : marks) {
    const Tally next = tally(text, lines, mark);
    if (mark == '\t' && next.lines > 0 && next.spaced_numbers > 0) return blanks;
    // Names seldom hold tabs, so tabs in most lines settle it.
    const bool sure_tabs = mark == '\t' && next.lines > 0 &&
                           (extension == "tsv" || next.lines * std::int64_t{2} > std::ssize(lines));
    if (sure_tabs) return mark;
    if (std::pair(next.lines, next.fit) > std::pair(best.lines, best.fit)) best = next;
  }
  if (best.lines == 0) return blanks;
  const bool most_lines = best.lines > best.spaced_only;
  if (extension == "csv" && (most_lines || best.fit >= best.spaced_fit)) return best.mark;
  if (best.spaced_fit > best.fit) return blanks;
  if (most_lines) return best.mark;
  // A title is the one line that may differ.
  if (best.spaced_fit == best.fit || best.example.data() == lines.front().data()) {
    if (best.spaced_fit > 0) return blanks;
  }
  text.fail(best.example, "this line is split by " + cite({&best.mark, 1}) +
                              " and others by spaces. One separator holds for a whole file: "
                              "give it with --separator");
}

}  // namespace

Rows open_rows(const Text& text, const std::string& separator) {
  std::string_view body = text.body();
  std::string_view choice = separator;
  std::string_view rest = body;
  if (const std::string_view line = take_line(rest); line.size() == 5 && line.starts_with("sep=")) {
    body = rest;  // Excel's way to name the separator.
    if (choice.empty()) choice = line.substr(4);
  }
  if (choice.empty()) return {text, body, find_separator(text)};
  if (choice == "tab" || choice == "\\t") return {text, body, '\t'};
  if (choice == "space") return {text, body, blanks};
  if (choice.size() > 1) {
    throw InputError("--separator takes tab, space or one character, not " + cite(choice));
  }
  return {text, body, choice.front()};
}

}  // namespace corrmatch::io
