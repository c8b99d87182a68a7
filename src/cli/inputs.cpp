#include "cli/inputs.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <exception>

#include "corrmatch/attributes.hpp"
#include "io/pairs.hpp"

namespace corrmatch::cli {
namespace {

std::vector<std::string> split(const std::string& text) {
  std::vector<std::string> parts(1);
  for (const char c : text) c == ',' ? void(parts.emplace_back()) : parts.back().push_back(c);
  return parts;
}

/// One graph's value of each option.
struct Choice {
  std::size_t index;
  std::size_t count;

  std::string of(const std::vector<std::string>& values, const std::string& option) const {
    if (values.empty()) return "";
    if (std::ranges::count(values, values[0]) == std::ssize(values)) return values[0];
    if (values.size() == count) return values[index];
    if (count == 1) throw InputError(option + " has values that exclude each other");
    throw InputError(
        fmt::format("{} is given {} times. Give it once, or once for each of the {} "
                    "graphs",
                    option, values.size(), count));
  }
  /// The same where "x,y" also gives one for each graph.
  std::string of_list(const std::vector<std::string>& values, const std::string& option) const {
    return of(values.size() == 1 ? split(values[0]) : values, option);
  }
  std::optional<bool> of_flags(const std::vector<std::string>& flags, const std::string& yes,
                               const std::string& no) const {
    if (flags.empty()) return std::nullopt;
    return of(flags, fmt::format("--{} or --{}", yes, no)) == yes;
  }
};

void add_file_name(std::vector<std::string>& notes, const std::string& path) {
  for (std::string& note : notes) note.insert(0, io::display_name(path) + ": ");
}

GraphFile read_one(const std::vector<std::string>& paths, const GraphOptions& options,
                   std::size_t index) {
  GraphFile file = read_graph(paths[index], read_options(options, index, paths.size()));
  add_file_name(file.notes, paths[index]);
  if (options.vertices.empty() || options.vertices[index].empty()) return file;
  std::vector<std::string> notes = read_vertices(options.vertices[index], file.graph);
  add_file_name(notes, options.vertices[index]);
  file.notes.insert(file.notes.end(), notes.begin(), notes.end());
  return file;
}

void check_standard_input(const std::vector<std::string>& paths) {
  if (std::ranges::count(paths, "-") > 1)
    throw InputError("only one file can come from standard input");
}

}  // namespace

std::vector<Setting> graph_options(GraphOptions& options) {
  return {
      {"vertices[]", "A table of vertex attributes. Give one for each graph", &options.vertices},
      {"format[]",
       "The graph's format, if its name and header do not tell. Like each option "
       "down to --graph, give it once for all graphs or once for each",
       &options.format},
      {"directed|undirected", "Take a file that does not say as directed|Discard directions",
       &options.direction},
      {"weighted|unweighted", "Take the third column as the weight|Discard weights",
       &options.weighting},
      {"header|no-header", "A table's first row names its columns|A table's first row is data",
       &options.header},
      {"separator[]", "Of a graph's fields: tab, space or one character", &options.separator},
      {"columns[]", "The columns of an edge's ends, by name or number, as in 2,3",
       &options.columns},
      {"weight-column[]", "The column or attribute with the weights", &options.weight_column},
      {"layer-column[]", "The column or attribute with the edge types", &options.layer_column},
      {"names[]", "The attribute that names the vertices, or id", &options.names},
      {"graph[]", "Which graph of a file that holds several, from 1", &options.graph},
      {"layers", "Keep the types of edges apart", &options.layers},
  };
}

ReadOptions read_options(const GraphOptions& options, std::size_t index, std::size_t count) {
  const Choice choice{index, count};
  ReadOptions read;
  read.format = choice.of_list(options.format, "--format");
  read.directed = choice.of_flags(options.direction, "directed", "undirected");
  read.weighted = choice.of_flags(options.weighting, "weighted", "unweighted");
  read.header = choice.of_flags(options.header, "header", "no-header");
  read.layers = options.layers;
  read.separator = choice.of(options.separator, "--separator");
  read.weight_column = choice.of(options.weight_column, "--weight-column");
  read.layer_column = choice.of(options.layer_column, "--layer-column");
  read.names = choice.of(options.names, "--names");
  if (!read.weight_column.empty() && read.weighted == false)
    throw InputError("--weight-column and --unweighted exclude each other");
  if (const std::string columns = choice.of(options.columns, "--columns"); !columns.empty())
    read.columns = split(columns);
  if (const std::string graph = choice.of_list(options.graph, "--graph"); !graph.empty()) {
    read.graph = io::to_integer(graph);
    if (!read.graph) throw InputError("--graph takes a number, not " + io::cite(graph));
  }
  return read;
}

std::optional<bool> header_of_pairs(const GraphOptions& options) {
  const auto first = read_options(options, 0, 2).header;
  return first == read_options(options, 1, 2).header ? first : std::nullopt;
}

std::vector<GraphFile> read_graphs(const std::vector<std::string>& paths,
                                   const GraphOptions& options) {
  if (!options.vertices.empty() && options.vertices.size() != paths.size()) {
    throw InputError(
        fmt::format("--vertices takes one table for each graph, in order, so {} here "
                    "and not {}. One file may serve several, and '' is none",
                    paths.size(), options.vertices.size()));
  }
  std::vector<std::string> all = paths;
  all.insert(all.end(), options.vertices.begin(), options.vertices.end());
  check_standard_input(all);
  std::vector<GraphFile> files(paths.size());
  std::vector<std::exception_ptr> errors(paths.size());
  // Starting a thread costs more than reading a small file.
  constexpr std::uintmax_t worth_a_thread = 1 << 20;
  std::error_code ignored;
  const int threads = std::filesystem::file_size(paths[0], ignored) >= worth_a_thread
                          ? std::min(omp_get_max_threads(), static_cast<int>(paths.size()))
                          : 1;
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (threads > 1)
  for (std::size_t index = 0; index < paths.size(); ++index) {
    try {
      files[index] = read_one(paths, options, index);
    } catch (...) {
      errors[index] = std::current_exception();
    }
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
  return files;
}

std::vector<std::string> InputOptions::paths() const {
  std::vector<std::string> all{a, b, seeds, similarity, start, truth};
  all.insert(all.end(), graphs.vertices.begin(), graphs.vertices.end());
  return all;
}

std::vector<Setting> graph_arguments(InputOptions& options) {
  return {{"A", "The first graph, or - for standard input", &options.a},
          {"B", "The second graph", &options.b}};
}

std::vector<Setting> input_options(InputOptions& options) {
  std::vector<Setting> settings = graph_options(options.graphs);
  settings.insert(
      settings.end(),
      {{"seeds", "Known pairs, two names a line. They are kept in the result", &options.seeds},
       {"similarity", "Prior evidence: name, name, score", &options.similarity},
       {"start", "An earlier match to begin from", &options.start},
       {"truth", "The true pairs, used only to report accuracy", &options.truth},
       {"skip-unknown", "In these four, pass over rows with a name that its graph lacks",
        &options.skip_unknown}});
  return settings;
}

Inputs read_inputs(const InputOptions& options) {
  check_standard_input(options.paths());
  const std::vector<GraphFile> files = read_graphs({options.a, options.b}, options.graphs);
  Inputs inputs{.input = {.a = files[0].graph, .b = files[1].graph}, .truth = {}, .notes = {}};
  for (const GraphFile& file : files)
    inputs.notes.insert(inputs.notes.end(), file.notes.begin(), file.notes.end());
  Input& input = inputs.input;
  std::optional<io::PairReader> reader;
  const auto read = [&](const std::string& path, io::PairKind kind) {
    if (path.empty()) return std::vector<ScoredPair>();
    if (!reader)
      reader.emplace(input.a, input.b, header_of_pairs(options.graphs), options.skip_unknown);
    std::vector<ScoredPair> pairs = reader->read(path, kind, &inputs.notes);
    if (pairs.empty()) throw InputError(io::display_name(path), "the file holds no pairs");
    return pairs;
  };
  for (const ScoredPair& seed : read(options.seeds, io::PairKind::known)) {
    input.seeds.push_back({seed.a, seed.b});
  }
  input.similarity = read(options.similarity, io::PairKind::similarity);
  input.start = read(options.start, io::PairKind::match);
  if (!options.truth.empty()) {
    inputs.truth = io::to_matching(read(options.truth, io::PairKind::known), input.a.size());
  }
  return inputs;
}

void print_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) fmt::print(stderr, "note: {}\n", note);
}

}  // namespace corrmatch::cli
