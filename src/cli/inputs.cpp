#include "cli/inputs.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <array>
#include <exception>

#include "io/pairs.hpp"

namespace corrmatch::cli {
namespace {

std::optional<bool> either(bool yes, bool no, const char* yes_option, const char* no_option) {
  if (yes && no) {
    throw InputError(fmt::format("{} and {} exclude each other", yes_option, no_option));
  }
  return yes || no ? std::optional(yes) : std::nullopt;
}

/// The first or second of "x,y". A single value serves as both.
std::string part(const std::string& value, int index) {
  const std::size_t comma = value.find(',');
  return index == 0 ? value.substr(0, comma) : value.substr(comma + 1);
}

std::array<GraphFile, 2> read_both(const InputOptions& options) {
  const std::array paths{options.a, options.b};
  std::array<GraphFile, 2> files;
  std::array<std::exception_ptr, 2> errors;
  // Starting a thread costs more than reading a small file.
  constexpr std::uintmax_t worth_a_thread = 1 << 20;
  std::error_code ignored;
  const bool together =
      omp_get_max_threads() > 1 && std::filesystem::file_size(options.a, ignored) >= worth_a_thread;
#pragma omp parallel for num_threads(2) if (together)
  for (int side = 0; side < 2; ++side) {
    try {
      files[side] = read_graph(paths[side], read_options(options.graphs, side));
    } catch (...) {
      errors[side] = std::current_exception();
    }
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
  return files;
}

}  // namespace

std::vector<Setting> graph_options(GraphOptions& options) {
  return {
      {"format", "The graph's format, if its name and header do not tell; or A's,B's",
       &options.format},
      {"directed", "Take a file that does not say as directed", &options.directed},
      {"undirected", "Discard directions", &options.undirected},
      {"weighted", "Take the third column as the weight", &options.weighted},
      {"unweighted", "Discard weights", &options.unweighted},
      {"layers", "Keep the types of edges apart", &options.read.layers},
      {"header", "A table's first row names its columns", &options.header},
      {"no-header", "A table's first row is data", &options.no_header},
      {"separator", "Of a graph's fields: tab, space or one character", &options.read.separator},
      {"columns", "The columns of an edge's ends, by name or number, as in 2,3", &options.columns},
      {"weight-column", "The column or attribute with the weights", &options.read.weight_column},
      {"layer-column", "The column or attribute with the edge types", &options.read.layer_column},
      {"names", "The attribute that names the vertices, or id", &options.read.names},
      {"graph", "Which graph of a file that holds several, from 1; or A's,B's", &options.graph},
  };
}

ReadOptions read_options(const GraphOptions& options, int side) {
  ReadOptions read = options.read;
  read.directed = either(options.directed, options.undirected, "--directed", "--undirected");
  read.weighted = either(options.weighted, options.unweighted, "--weighted", "--unweighted");
  read.header = either(options.header, options.no_header, "--header", "--no-header");
  either(!read.weight_column.empty(), options.unweighted, "--weight-column", "--unweighted");
  read.format = part(options.format, side);
  if (!options.columns.empty()) {
    read.columns = {part(options.columns, 0), part(options.columns, 1)};
  }
  if (!options.graph.empty()) {
    read.graph = io::to_integer(part(options.graph, side));
    if (!read.graph) throw InputError("--graph takes a number, not " + io::cite(options.graph));
  }
  return read;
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
       {"truth", "The true pairs, used only to report accuracy", &options.truth}});
  return settings;
}

Inputs read_inputs(const InputOptions& options) {
  const std::array paths{options.a,          options.b,     options.seeds,
                         options.similarity, options.start, options.truth};
  if (std::count(paths.begin(), paths.end(), "-") > 1) {
    throw InputError("only one file can come from standard input");
  }
  const std::array<GraphFile, 2> files = read_both(options);
  Inputs inputs{.input = {.a = files[0].graph, .b = files[1].graph}, .truth = {}, .notes = {}};
  for (int side = 0; side < 2; ++side) {
    for (const std::string& note : files[side].notes) {
      inputs.notes.push_back(io::display_name(paths[side]) + ": " + note);
    }
  }
  Input& input = inputs.input;
  std::optional<io::PairReader> reader;
  const auto read = [&](const std::string& path, io::PairKind kind) {
    if (path.empty()) return std::vector<ScoredPair>();
    if (!reader) reader.emplace(input.a, input.b, read_options(options.graphs).header);
    std::vector<ScoredPair> pairs = reader->read(path, kind);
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
