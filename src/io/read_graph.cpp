// Choosing a file's parser: by the option, else by its first words, else by its name. What is left
// is a table, whose shape tells a matrix from a list of edges.
#include <fmt/format.h>

#include <array>

#include "io/formats/formats.hpp"
#include "io/spelling.hpp"
#include "io/table.hpp"

namespace corrmatch {
namespace io {
namespace {

struct Format {
  std::string_view name;
  std::string_view extensions;
  void (*parse)(const Text&, Draft&);
};

constexpr std::array<Format, 11> formats{{{"adjlist", "adjlist", parse_adjacency_list},
                                          {"matrix", "", parse_matrix},
                                          {"mtx", "mtx", parse_matrix_market},
                                          {"graphml", "graphml", parse_graphml},
                                          {"gml", "gml", parse_gml},
                                          {"json", "json cyjs", parse_node_link},
                                          {"pajek", "paj", parse_pajek},
                                          {"metis", "graph metis", parse_metis},
                                          {"leda", "gw lgr", parse_leda},
                                          {"sif", "sif", parse_sif},
                                          {"graph6", "g6 s6 d6", parse_graph6}}};
constexpr std::string_view edge_lists = "edges csv tsv snap konect";
constexpr std::string_view all_names =
    "edges, matrix, adjlist, npy, npz, mtx, graphml, gml, json, pajek, metis, leda, sif, graph6 "
    "and hdf5";

/// What the first words of the text say that it is, or "".
std::string_view format_in_text(const Text& text) {
  std::string_view rest = trim(text.body());
  const std::string start = lower(rest.substr(0, 32));
  if (start.starts_with("%%matrixmarket") || start.starts_with("%matrixmarket")) return "mtx";
  if (start.starts_with("<?xml") || start.starts_with("<graphml") || start.starts_with("<!")) {
    return "graphml";
  }
  if (start.starts_with(">>graph6<<")) return "graph6";
  while (is_marked(rest)) {
    take_line(rest);
    rest = trim(rest);
  }
  std::string_view words = rest;
  const std::string first = lower(take_word(words));
  const std::string_view second = take_word(words);
  if (is_among(first, "*vertices *network")) return "pajek";
  if (first == "leda.graph") return "leda";
  const std::string_view top = rest.substr(0, 500);
  const bool has_list = top.find('[') != std::string_view::npos;
  if (first == "graph[" || (first == "graph" && second.starts_with('[')) ||
      (is_among(first, "creator version") && has_list)) {
    return "gml";
  }
  const bool opens_block = top.find('{') != std::string_view::npos;
  if (is_among(first, "graph digraph strict digraph{ graph{") && opens_block &&
      top.find("{'") == std::string_view::npos && top.find("{}") == std::string_view::npos) {
    return "DOT";
  }
  if (first == "{" || first == "[" || first.starts_with("{\"") || first.starts_with("[{") ||
      first.starts_with("[[")) {
    return "json";
  }
  if (is_multiline_adjacency_list(text)) return "adjlist";
  while (rest.starts_with("c ") || rest.starts_with("c\n")) take_line(rest);
  if (take_word(rest) == "p" && is_among(take_word(rest), "edge col sp max") &&
      to_integer(take_word(rest)) && to_integer(take_word(rest))) {
    return "DIMACS";
  }
  // A name such as "George" is valid graph6 by chance, so the file must have no other rows.
  constexpr std::size_t shortest_graph6 = 6;
  std::string_view lines = trim(text.body());
  if (first.size() < shortest_graph6) return "";
  while (!lines.empty()) {
    if (!is_graph6(take_line(lines))) return "";
  }
  return "graph6";
}

std::string parse_text(const Text& text, Draft& draft) {
  const ReadOptions& options = draft.options;
  const std::string extension = extension_of(text.file());
  std::string name = lower(options.format);
  if (name.empty()) name = format_in_text(text);
  if (name.empty() && is_among(extension, "dot gv dl lgl gdf gexf vna nwb tlp")) name = extension;
  for (const Format& format : formats) {
    if (name.empty() ? is_among(extension, format.extensions) : name == format.name) {
      format.parse(text, draft);
      return std::string(format.name);
    }
  }
  if (!name.empty() && !is_among(name, edge_lists)) {
    throw InputError(text.file(), fmt::format("the format {} is not read. The formats are {}",
                                              cite(name), all_names));
  }
  const Rows rows = open_rows(text, options.separator);
  if (name != "edges" && options.columns.empty() && is_matrix(rows)) {
    parse_matrix(text, draft);
    return "matrix";
  }
  return parse_edge_list(rows, draft);
}

GraphFile finish(Draft& draft, const std::string& format) {
  if (draft.graphs == 1) draft.choose_graph(1);
  GraphFile result = std::move(draft).finish(format);
  if (std::string note = note_on_spellings(result.graph.names); !note.empty()) {
    result.notes.push_back(std::move(note));
  }
  return result;
}

GraphFile parse_member(Member member, const ReadOptions& options) {
  Draft draft(member.file, options);
  std::string format = "npy";
  if (is_among(options.format, "npy npz") || member.bytes.starts_with("\x93NUMPY")) {
    parse_npy(std::exchange(member.bytes, {}), draft);
  } else if (member.bytes.starts_with("\x89HDF")) {
    throw InputError(member.file,
                     "HDF5 is read from an unpacked file named .h5, or with --format hdf5");
  } else {
    format = parse_text(Text(member.file, std::move(member.bytes)), draft);
  }
  return finish(draft, format);
}

}  // namespace

GraphFile parse_graph(const std::string& file, std::string bytes, const ReadOptions& options) {
  std::vector<Member> members = unpack(file, std::move(bytes));
  if (is_sparse_npz(members)) {
    Draft draft(file, options);
    parse_sparse_npz(std::exchange(members, {}), draft);
    return finish(draft, "npz");
  }
  const auto count = std::ssize(members);
  Member member = choose_member(file, std::move(members), options.graph,
                                "Choose one by its number, with --graph");
  if (count == 1) return parse_member(std::move(member), options);
  const std::string name = member.file.substr(file.size() + 1);
  ReadOptions inner = options;
  inner.graph.reset();
  GraphFile result = parse_member(std::move(member), inner);
  result.graphs = count;
  result.notes.insert(
      result.notes.begin(),
      fmt::format("the archive holds {} files, and {} was read", count, cite(name)));
  return result;
}

}  // namespace io

GraphFile read_graph(const std::filesystem::path& path, const ReadOptions& options) {
  const std::string format = options.format.empty() ? io::extension_of(path) : options.format;
  if (io::is_among(format, "h5 hdf5")) return io::load_hdf5(path, options);
  return io::parse_graph(io::display_name(path), io::read_packed(path), options);
}

}  // namespace corrmatch
