// Graphs in HDF5: each edge once, in sorted order, so that loading parses nothing and every value
// goes through the same checks as a text file's.
#include "io/formats/formats.hpp"
#include "io/hdf5.hpp"

namespace corrmatch::io {
namespace {

constexpr const char* version_name = "corrmatch_graph";
constexpr std::int64_t version = 1;

void require(bool holds, const std::filesystem::path& path) {
  if (!holds) throw InputError(path.string(), "the saved graph is damaged");
}

void load_names(const hdf5::Group& root, const std::filesystem::path& path, Draft& draft) {
  std::vector<std::uint64_t> offsets = root.read<std::uint64_t>("name_offsets");
  std::vector<char> text = root.read<char>("name_text");
  require(!offsets.empty() && std::ssize(offsets) <= max_vertices + 1 &&
              std::is_sorted(offsets.begin(), offsets.end()) && offsets.back() == text.size(),
          path);
  const std::int64_t size = std::ssize(offsets) - 1;
  draft.names = NameTable(Names{std::move(offsets), std::move(text)});
  require(draft.names.size() == size, path);
}

}  // namespace

void save_hdf5(const std::filesystem::path& path, const Graph& graph) {
  const EdgeList list = edge_list(graph);
  const Names names = graph.names.empty() ? numbered_names(graph.size(), 0) : graph.names;
  hdf5::write_file(path, [&](const hdf5::Group& root) {
    root.set_integer(version_name, version);
    root.set_integer("directed", graph.directed ? 1 : 0);
    root.write("name_offsets", names.offsets);
    root.write("name_text", names.text);
    std::vector<Vertex> ends(list.edges.size());
    for (const auto& [name, end] : {std::pair("sources", &Edge::from), {"targets", &Edge::to}}) {
      for (std::size_t i = 0; i < ends.size(); ++i) ends[i] = list.edges[i].*end;
      root.write(name, ends);
    }
    if (graph.weighted) root.write("weights", list.weights);
    if (graph.layers.size() > 1 || !list.layer_names.front().empty()) {
      std::vector<std::int32_t> layers(list.layers.begin(), list.layers.end());
      layers.resize(list.edges.size());
      root.write("layers", layers);
      root.write_strings("layer_names", list.layer_names);
    }
  });
}

GraphFile load_hdf5(const std::filesystem::path& path, const ReadOptions& options) {
  ReadOptions as_saved = options;
  Draft draft(path.string(), as_saved);
  hdf5::read_file(path, [&](const hdf5::Group& root) {
    if (!root.has_attribute(version_name) || root.integer(version_name) != version) {
      throw InputError(path.string(), "this HDF5 file is not a graph from 'corrmatch convert'");
    }
    draft.directed = root.integer("directed") != 0;
    load_names(root, path, draft);
    const auto sources = root.read<Vertex>("sources");
    const auto targets = root.read<Vertex>("targets");
    const bool weighted = root.has("weights");
    const bool layered = root.has("layers");
    const auto weights = weighted ? root.read<float>("weights") : std::vector<float>();
    const auto layers = layered ? root.read<std::uint32_t>("layers") : std::vector<std::uint32_t>();
    const auto types = layered ? root.read_strings("layer_names") : std::vector<std::string>();
    const std::size_t count = sources.size();
    require(targets.size() == count && (!weighted || weights.size() == count) &&
                (!layered || layers.size() == count),
            path);
    as_saved.layers |= layered;
    draft.edges.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      draft.edges.push_back({sources[i], targets[i]});
      if (weighted) draft.set_weight(weights[i]);
      if (!layered) continue;
      require(layers[i] < types.size(), path);
      draft.set_layer(types[layers[i]]);
    }
  });
  return std::move(draft).finish("hdf5");
}

}  // namespace corrmatch::io
