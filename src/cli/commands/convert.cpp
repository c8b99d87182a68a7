// corrmatch convert: a graph in another format. HDF5 saves later runs the parsing.
#include <memory>

#include "cli/command.hpp"
#include "cli/inputs.hpp"
#include "cli/paths.hpp"

namespace corrmatch::cli {
namespace {

struct Options {
  std::string from;
  std::string to;
  GraphOptions graphs;
};

int run(const Options& options) {
  std::vector<std::string> inputs = options.graphs.vertices;
  inputs.push_back(options.from);
  check_paths(inputs, {options.to});
  const GraphFile file = read_graphs({options.from}, options.graphs).front();
  print_notes(file.notes);
  write_graph(options.to, file.graph);
  return 0;
}

}  // namespace

Command convert_command() {
  const auto options = std::make_shared<Options>();
  return {.name = "convert",
          .help = "Save a graph as HDF5, GraphML or an edge list",
          .arguments = {{"GRAPH", "The file to read, or - for standard input", &options->from},
                        {"OUTPUT", "Named .h5, .graphml, .edges, .tsv or .csv", &options->to}},
          .options = graph_options(options->graphs),
          .run = [options](Communicator&) { return run(*options); }};
}

}  // namespace corrmatch::cli
