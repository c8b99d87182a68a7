// Graphs in HDF5: each edge once, in sorted order, so that loading parses nothing and every value
// goes through the same checks as a text file's.
#include "corrmatch/attributes.hpp"
#include "io/formats/formats.hpp"
#include "io/hdf5.hpp"

namespace corrmatch::io {
namespace {

constexpr const char* version_name = "corrmatch_graph";
constexpr std::int64_t version = 1;

void require(bool holds, const std::filesystem::path& path) {
  if (!holds) throw InputError(path.string(), "the saved graph is damaged");
}

Names load_texts(const hdf5::Group& group, const std::string& prefix,
                 const std::filesystem::path& path) {
  std::vector<std::uint64_t> offsets = group.read<std::uint64_t>(prefix + "offsets");
  std::vector<char> text = group.read<char>(prefix + "text");
  require(!offsets.empty() && std::ssize(offsets) <= max_vertices + 1 &&
              std::is_sorted(offsets.begin(), offsets.end()) && offsets.back() == text.size(),
          path);
  return {std::move(offsets), std::move(text)};
}

void load_names(const hdf5::Group& root, const std::filesystem::path& path, Draft& draft) {
  const Names names = load_texts(root, "name_", path);
  draft.names = NameTable(names);
  require(draft.names.size() == std::ssize(names.offsets) - 1, path);
}

std::string attribute_group(std::size_t number) { return "attribute_" + std::to_string(number); }

void save_attribute(const hdf5::Group& group, const Attribute& attribute) {
  group.set_text("name", attribute.name);
  group.set_integer("evidence", attribute.evidence ? 1 : 0);
  if (attribute.is_text()) {
    group.write("offsets", attribute.texts.offsets);
    group.write("text", attribute.texts.text);
  } else {
    group.set_integer("width", attribute.width);
    group.write("numbers", attribute.numbers);
  }
}

Attribute load_attribute(const hdf5::Group& group, const std::filesystem::path& path) {
  Attribute attribute{.name = group.text("name"), .evidence = group.integer("evidence") != 0};
  if (group.has("offsets")) {
    attribute.texts = load_texts(group, "", path);
  } else {
    attribute.numbers = group.read<double>("numbers");
    attribute.width = static_cast<std::int32_t>(group.integer("width"));
  }
  return attribute;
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
    for (std::size_t k = 0; k < graph.attributes.size(); ++k)
      save_attribute(root.create_group(attribute_group(k)), graph.attributes[k]);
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
  std::vector<Attribute> attributes;
  hdf5::read_file(path, [&](const hdf5::Group& root) {
    if (!root.has_attribute(version_name) || root.integer(version_name) != version) {
      throw InputError(path.string(), "this HDF5 file is not a graph from 'corrmatch convert'");
    }
    draft.directed = root.integer("directed") != 0;
    load_names(root, path, draft);
    while (root.has(attribute_group(attributes.size())))
      attributes.push_back(load_attribute(root.group(attribute_group(attributes.size())), path));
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
  GraphFile file = std::move(draft).finish("hdf5");
  try {
    for (Attribute& attribute : attributes) set_attribute(file.graph, std::move(attribute));
  } catch (const InputError&) {
    require(false, path);
  }
  return file;
}

}  // namespace corrmatch::io
