// corrmatch score: the quality of a match, counted edge by edge. It checks the search, so it uses
// none of the search's code.
#include <memory>
#include <numeric>

#include "cli/command.hpp"
#include "cli/facts.hpp"
#include "cli/inputs.hpp"
#include "graph/comparable.hpp"
#include "graph/models.hpp"
#include "io/pairs.hpp"

namespace corrmatch::cli {
namespace {

struct Options {
  InputOptions inputs;
  std::string match;
  bool json = false;
};

/// Connected pieces and their edges, by union-find.
class Components {
 public:
  explicit Components(Vertex size) : parent_(size), sizes_(size, {0, 1}) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  void add_edge(Vertex u, Vertex v) {
    u = root(u);
    v = root(v);
    if (sizes_[u] < sizes_[v]) std::swap(u, v);
    if (u != v) {
      parent_[v] = u;
      sizes_[u].first += sizes_[v].first;
      sizes_[u].second += sizes_[v].second;
    }
    ++sizes_[u].first;
    largest_ = std::max(largest_, sizes_[u]);
  }

  /// The edges and vertices of the piece with the most edges.
  std::pair<Vertex, Vertex> largest() const { return largest_; }

 private:
  Vertex root(Vertex u) {
    while (parent_[u] != u) u = parent_[u] = parent_[parent_[u]];
    return u;
  }

  std::vector<Vertex> parent_;
  std::vector<std::pair<Vertex, Vertex>> sizes_;
  std::pair<Vertex, Vertex> largest_{0, 0};
};

/// Calls `visit(u, v)` for each edge of A that the matching maps onto an edge of B.
template <class Visit>
void for_common_edges(const Graph& a, const Graph& b, const Matching& matching,
                      const Visit& visit) {
  for (const Layer& layer : a.layers) {
    const Layer* other = find_layer(b, layer.name);
    for (Vertex u = 0; u < a.size() && other != nullptr; ++u) {
      if (matching[u] == no_vertex) continue;
      for (const Vertex v : layer.out.neighbours(u)) {
        if ((a.directed || u < v) && other->out.find(matching[u], matching[v]) >= 0) visit(u, v);
      }
    }
  }
}

/// The edges of the graph among the chosen vertices.
std::int64_t induced_edges(const Graph& graph, const std::vector<bool>& chosen) {
  std::int64_t arcs = 0;
  for (const Layer& layer : graph.layers) {
    for (Vertex u = 0; u < graph.size(); ++u) {
      for (const Vertex v : layer.out.neighbours(u)) arcs += chosen[u] && chosen[v] ? 1 : 0;
    }
  }
  return graph.directed ? arcs : arcs / 2;
}

double share(std::int64_t part, std::int64_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

std::vector<Fact> measures(const Graph& a, const Graph& b, const std::vector<ScoredPair>& rows) {
  std::int64_t common = 0;
  Components components(a.size());
  for_common_edges(a, b, io::to_matching(rows, a.size()), [&](Vertex u, Vertex v) {
    ++common;
    components.add_edge(u, v);
  });
  // The measures map the smaller graph into the larger.
  const bool swapped = a.size() > b.size();
  const Graph& larger = swapped ? a : b;
  std::vector<bool> image(larger.size());
  for (const ScoredPair& row : rows) image[swapped ? row.a : row.b] = true;
  const std::int64_t own = (swapped ? b : a).edges();
  const std::int64_t induced = induced_edges(larger, image);
  return {{"pairs", std::int64_t{std::ssize(rows)}},
          {"common_edges", common},
          {"ec", share(common, own)},
          {"ics", share(common, induced)},
          {"s3", share(common, own + induced - common)},
          {"lccs_edges", std::int64_t{components.largest().first}},
          {"lccs_vertices", std::int64_t{components.largest().second}}};
}

int run(const Options& options) {
  InputOptions graphs_only = options.inputs;
  graphs_only.truth.clear();
  Inputs inputs = read_inputs(graphs_only);
  Graph& a = inputs.input.a;
  Graph& b = inputs.input.b;
  make_comparable(a, b);
  const io::PairReader reader(a, b, header_of_pairs(options.inputs.graphs),
                              options.inputs.skip_unknown);
  const std::vector<ScoredPair> rows =
      reader.read(options.match, io::PairKind::known, &inputs.notes);
  std::vector<Fact> facts = measures(a, b, rows);
  if (const std::string& path = options.inputs.truth; !path.empty()) {
    const std::vector<ScoredPair> pairs = reader.read(path, io::PairKind::known, &inputs.notes);
    if (pairs.empty()) throw InputError(io::display_name(path), "the file holds no pairs");
    const Matching truth = io::to_matching(pairs, a.size());
    std::int64_t common = 0;
    for_common_edges(a, b, truth, [&](Vertex, Vertex) { ++common; });
    facts.insert(facts.end(), {{"accuracy", share_right(io::to_matching(rows, a.size()), truth)},
                               {"truth_pairs", std::int64_t{std::ssize(pairs)}},
                               {"truth_common_edges", common}});
  }
  print_notes(inputs.notes);
  print_facts(facts, options.json);
  return 0;
}

}  // namespace

Command score_command() {
  const auto options = std::make_shared<Options>();
  std::vector<Setting> arguments = graph_arguments(options->inputs);
  arguments.push_back({"MATCH", "The pairs to score, two names a line", &options->match});
  std::vector<Setting> settings = graph_options(options->inputs.graphs);
  settings.push_back({"truth", "The true pairs, to add accuracy", &options->inputs.truth});
  settings.push_back({"skip-unknown", "Pass over pairs with a name that its graph lacks",
                      &options->inputs.skip_unknown});
  settings.push_back({"json", "Print JSON", &options->json});
  return {.name = "score",
          .help = "Measure a match: common edges, EC, ICS, S3, LCCS and accuracy",
          .arguments = std::move(arguments),
          .options = std::move(settings),
          .run = [options](Communicator&) { return run(*options); }};
}

}  // namespace corrmatch::cli
