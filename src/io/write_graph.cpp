// Choosing a graph's writer by the file's name.
#include "io/formats/formats.hpp"
#include "io/write_graphml.hpp"
#include "io/write_table.hpp"

namespace corrmatch {

void write_graph(const std::filesystem::path& path, const Graph& graph) {
  const std::string extension = io::lower(path.extension().string());
  if (io::is_among(extension, ".h5 .hdf5")) return io::save_hdf5(path, graph);
  if (extension == ".graphml") return io::write_graphml(path, graph);
  if (!extension.empty() && !io::is_among(extension, ".edges .edgelist .txt .tsv .csv")) {
    throw InputError(path.string(), "a graph is written as .h5, .graphml, .edges, .tsv or .csv");
  }
  io::write_edge_list(path, graph);
}

}  // namespace corrmatch
