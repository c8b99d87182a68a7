// corrmatch info: how a file was read.
#include <memory>

#include "cli/command.hpp"
#include "cli/facts.hpp"
#include "cli/inputs.hpp"
#include "corrmatch/attributes.hpp"

namespace corrmatch::cli {
namespace {

struct Options {
  std::string path;
  GraphOptions graphs;
  bool json = false;
};

int run(const Options& options) {
  GraphFile file = read_graph(options.path, read_options(options.graphs));
  for (const std::string& table : options.graphs.vertices)
    std::ranges::move(read_vertices(table, file.graph), std::back_inserter(file.notes));
  const Graph& graph = file.graph;
  std::int64_t isolated = 0;
  std::int64_t max_degree = 0;
  for (Vertex u = 0; u < graph.size(); ++u) {
    isolated += graph.skeleton.degree(u) == 0 ? 1 : 0;
    max_degree = std::max<std::int64_t>(max_degree, graph.skeleton.degree(u));
  }
  std::vector<std::string> layers;
  for (const Layer& layer : graph.layers) {
    if (graph.layers.size() > 1 || !layer.name.empty()) layers.push_back(layer.name);
  }
  std::vector<std::string> attributes;
  for (const Attribute& each : graph.attributes) {
    const std::string numbers =
        each.width == 1 ? "number" : std::to_string(each.width) + " numbers";
    attributes.push_back(each.name + " (" + (each.is_text() ? "text" : numbers) + ")");
  }
  constexpr Vertex names_shown = 3;
  std::vector<std::string> names(std::min(graph.size(), names_shown));
  for (Vertex u = 0; u < std::ssize(names); ++u) names[u] = graph.name(u);
  print_facts({{"format", file.format},
               {"vertices", std::int64_t{graph.size()}},
               {"edges", graph.edges()},
               {"self_loops", file.dropped.self_loops},
               {"directed", graph.directed},
               {"weighted", graph.weighted},
               {"edges_if_undirected", graph.skeleton.arcs() / 2},
               {"repeated_edges", file.dropped.repeated_edges},
               {"isolated_vertices", isolated},
               {"max_degree", max_degree},
               {"graphs", file.graphs},
               {"layers", layers},
               {"first_names", names},
               {"attributes", attributes},
               {"notes", file.notes}},
              options.json);
  return 0;
}

}  // namespace

Command info_command() {
  const auto options = std::make_shared<Options>();
  std::vector<Setting> settings = graph_options(options->graphs);
  settings.push_back({"json", "Print JSON", &options->json});
  return {.name = "info",
          .help = "Say how a graph's file is read",
          .arguments = {{"GRAPH", "The file, or - for standard input", &options->path}},
          .options = std::move(settings),
          .run = [options](Communicator&) { return run(*options); }};
}

}  // namespace corrmatch::cli
