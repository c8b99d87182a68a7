// Graphs from flat arrays and files, their attributes, and their pickles.
#include "bindings.hpp"
#include "io/cells.hpp"
#include "io/name_table.hpp"
#include "io/pairs.hpp"
#include "io/repeats.hpp"

namespace corrmatch::python {
namespace {

/// The columns of a matrix in compressed rows, and its offsets, indices and values.
using Csr = std::tuple<std::int64_t, Flat<std::int64_t>, Flat<Vertex>, Flat<double>>;
using Made = std::tuple<Graph, Dropped, Texts>;

AdjacencyMatrix matrix_of(const Csr& csr) {
  const auto offsets = span_of(std::get<1>(csr));
  const auto columns = span_of(std::get<2>(csr));
  const auto values = span_of(std::get<3>(csr));
  const py::gil_scoped_release released;
  if (offsets.empty() || offsets.front() != 0 || !std::is_sorted(offsets.begin(), offsets.end()) ||
      offsets.back() > std::min(std::ssize(columns), std::ssize(values))) {
    throw InputError("the sparse matrix's arrays do not fit each other");
  }
  AdjacencyMatrix matrix(std::ssize(offsets) - 1, std::get<0>(csr), columns.size());
  for (std::size_t row = 1; row < offsets.size(); ++row) {
    for (auto i = offsets[row - 1]; i < offsets[row]; ++i) matrix.add(columns[i], values[i]);
    matrix.end_row();
  }
  return matrix;
}

Made from_matrices(const std::vector<Csr>& layers, std::optional<bool> directed,
                   std::optional<bool> weighted) {
  std::vector<AdjacencyMatrix> matrices;
  matrices.reserve(layers.size());
  for (const Csr& layer : layers) matrices.push_back(matrix_of(layer));
  const py::gil_scoped_release released;
  Dropped dropped;
  Graph graph = make_graph(std::move(matrices), {directed, weighted}, &dropped);
  return {std::move(graph), dropped, Texts()};
}

EdgeList numbered_edges(Vertex vertices, const Flat<Vertex>& ends) {
  EdgeList list{.vertices = vertices};
  const auto flat = span_of(ends);
  list.edges.reserve(flat.size() / 2);
  for (std::size_t i = 1; i < flat.size(); i += 2) list.edges.push_back({flat[i - 1], flat[i]});
  return list;
}

/// Labels such as 1 and "1" have the same text, and then the library knows vertices by number.
bool set_names(Graph& graph, const Texts& names) {
  io::NameTable table;
  for (const std::string& name : names) table.add(name);
  graph.names = table.size() == graph.size() ? std::move(table).release() : Names();
  return !graph.names.empty();
}

/// Leaves `edges` empty.
Made finish(EdgeList& edges, bool directed, const Flat<float>& weights,
            const Flat<std::uint16_t>& layers, Texts layer_names, io::Repeats repeats) {
  EdgeList list = std::exchange(edges, {});
  list.directed = directed;
  list.weights = vector_of(weights);
  list.layers = vector_of(layers);
  list.layer_names = std::move(layer_names);
  const py::gil_scoped_release released;
  Texts notes;
  if (list.weights.size() == list.edges.size()) io::settle_repeats(list, repeats, notes);
  Dropped dropped;
  Graph graph = make_graph(std::move(list), &dropped);
  return {std::move(graph), dropped, std::move(notes)};
}

py::list take_names(const Names& names, const Flat<Vertex>& vertices) {
  py::list taken;
  for (const Vertex u : span_of(vertices)) {
    if (u < 0 || u + 1 >= std::ssize(names.offsets)) throw py::index_error();
    taken.append(decoded(names[u]));
  }
  return taken;
}

py::tuple state_of(const Names& names) {
  return py::make_tuple(array_of(names.offsets), py::bytes(names.text.data(), names.text.size()));
}

Names names_from(const py::tuple& state) {
  const auto text = state[1].cast<std::string>();
  return {vector_of(state[0].cast<Flat<std::uint64_t>>()), std::vector(text.begin(), text.end())};
}

py::tuple graph_state(const Graph& graph) {
  const EdgeList list = edge_list(graph);
  py::list attributes;
  for (const Attribute& each : graph.attributes) {
    attributes.append(py::make_tuple(py::bytes(each.name), state_of(each.texts),
                                     array_of(each.numbers), each.width, each.evidence));
  }
  py::list layer_names;
  for (const std::string& name : list.layer_names) layer_names.append(py::bytes(name));
  const Flat<Vertex> ends(2 * std::ssize(list.edges),
                          reinterpret_cast<const Vertex*>(list.edges.data()));
  return py::make_tuple(list.vertices, ends, state_of(list.names), list.directed,
                        array_of(list.weights), array_of(list.layers), layer_names, attributes);
}

Graph graph_from(const py::tuple& state) {
  EdgeList list = numbered_edges(state[0].cast<Vertex>(), state[1].cast<Flat<Vertex>>());
  list.names = names_from(state[2]);
  for (const auto& each : state[7].cast<std::vector<py::tuple>>()) {
    list.attributes.push_back({each[0].cast<std::string>(), names_from(each[1]),
                               vector_of(each[2].cast<Flat<double>>()),
                               each[3].cast<std::int32_t>(), each[4].cast<bool>()});
  }
  return std::get<Graph>(finish(list, state[3].cast<bool>(), state[4].cast<Flat<float>>(),
                                state[5].cast<Flat<std::uint16_t>>(), state[6].cast<Texts>(),
                                io::Repeats::add));
}

void add_attribute(Graph& graph, Attribute attribute, bool evidence) {
  attribute.evidence = evidence;
  set_attribute(graph, std::move(attribute));
}

void bind_graph(py::module_& module) {
  py::class_<Graph>(module, "Graph")
      .def(py::pickle(&graph_state, &graph_from))
      .def("copy", [](const Graph& graph) { return graph; })
      .def("set_names", set_names)
      .def("size", &Graph::size)
      .def("edges", &Graph::edges)
      .def("offsets", [](const Graph& graph) { return array_of(graph.skeleton.offsets); })
      .def("neighbours",
           [](const Graph& graph, Vertex u) {
             if (u < 0 || u >= graph.size()) throw py::index_error();
             return array_of(graph.skeleton.neighbours(u));
           })
      .def("attribute_names",
           [](const Graph& graph) {
             Texts names;
             for (const Attribute& attribute : graph.attributes) names.push_back(attribute.name);
             return decoded(names);
           })
      .def("set_numbers",
           [](Graph& graph, const std::string& name, const Flat<double>& numbers,
              std::int32_t width, bool evidence) {
             add_attribute(graph, number_attribute(name, vector_of(numbers), width), evidence);
           })
      .def("set_cells",
           [](Graph& graph, const std::string& name, const Texts& texts, bool evidence) {
             const std::vector<std::string_view> cells(texts.begin(), texts.end());
             add_attribute(graph, io::attribute_of(name, cells), evidence);
           })
      .def(
          "read_vertices",
          [](Graph& graph, const std::string& path) { return decoded(read_vertices(path, graph)); })
      .def_readonly("directed", &Graph::directed)
      .def_readonly("weighted", &Graph::weighted)
      .def_readonly("names", &Graph::names);
}

}  // namespace

void bind_graphs(py::module_& module) {
  py::class_<Names>(module, "Names")
      .def(py::pickle(&state_of, &names_from))
      .def("empty", &Names::empty)
      .def("take", take_names);
  py::class_<Dropped>(module, "Dropped")
      .def_readonly("self_loops", &Dropped::self_loops)
      .def_readonly("repeated_edges", &Dropped::repeated_edges);
  bind_graph(module);
  py::enum_<io::Repeats>(module, "Repeats")
      .value("add", io::Repeats::add)
      .value("counts", io::Repeats::counts)
      .value("scores", io::Repeats::scores);
  py::class_<EdgeList>(module, "Edges").def(py::init(&numbered_edges)).def("finish", finish);
  py::class_<ReadOptions>(module, "ReadOptions")
      .def(py::init())
      .def_readwrite("format", &ReadOptions::format)
      .def_readwrite("directed", &ReadOptions::directed)
      .def_readwrite("weighted", &ReadOptions::weighted)
      .def_readwrite("layers", &ReadOptions::layers)
      .def_readwrite("header", &ReadOptions::header)
      .def_readwrite("separator", &ReadOptions::separator)
      .def_readwrite("columns", &ReadOptions::columns)
      .def_readwrite("weight_column", &ReadOptions::weight_column)
      .def_readwrite("layer_column", &ReadOptions::layer_column)
      .def_readwrite("names", &ReadOptions::names)
      .def_readwrite("graph", &ReadOptions::graph);
  module.def("from_matrices", from_matrices);
  module.def("read_graph", [](const std::string& path, const ReadOptions& options) {
    GraphFile file;
    {
      const py::gil_scoped_release released;
      file = read_graph(path, options);
    }
    return std::pair(std::move(file.graph), decoded(file.notes));
  });

  py::enum_<io::PairKind>(module, "PairKind")
      .value("seeds", io::PairKind::known)
      .value("similarity", io::PairKind::similarity)
      .value("start", io::PairKind::match);
  module.def("read_pairs", [](const std::string& path, const Graph& a, const Graph& b,
                              io::PairKind kind, bool skip_unknown) {
    Texts notes;
    const auto pairs = io::PairReader(a, b, {}, skip_unknown).read(path, kind, &notes);
    return std::pair(array_of(pairs), decoded(notes));
  });
}

}  // namespace corrmatch::python
