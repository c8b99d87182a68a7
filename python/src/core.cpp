// corrmatch._core: the library on flat arrays. The Python beside it turns users' graphs and labels
// into these. Long work runs without the GIL.
#include <omp.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <tuple>

#include "control/stopwatch.hpp"
#include "corrmatch/corrmatch.hpp"
#include "io/draft.hpp"
#include "io/hdf5.hpp"
#include "io/name_table.hpp"
#include "io/pairs.hpp"
#include "io/setting_text.hpp"
#include "io/summary.hpp"
#include "store/header.hpp"

namespace corrmatch {
namespace {

namespace py = pybind11;
using namespace pybind11::literals;

template <class T>
using Flat = py::array_t<T, py::array::c_style | py::array::forcecast>;
using Texts = std::vector<std::string>;
using WithoutGil = py::call_guard<py::gil_scoped_release>;

template <class T>
std::span<const T> span_of(const Flat<T>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}
template <class T>
std::vector<T> vector_of(const Flat<T>& array) {
  return {array.data(), array.data() + array.size()};
}
Flat<ScoredPair> array_of(const std::vector<ScoredPair>& pairs) {
  return Flat<ScoredPair>(std::ssize(pairs), pairs.data());
}

// Graphs

/// The columns of a matrix in compressed rows, and its offsets, indices and values.
using Csr = std::tuple<std::int64_t, Flat<std::int64_t>, Flat<Vertex>, Flat<double>>;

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

std::pair<Graph, Dropped> from_matrices(const std::vector<Csr>& layers,
                                        std::optional<bool> directed,
                                        std::optional<bool> weighted) {
  std::vector<AdjacencyMatrix> matrices;
  matrices.reserve(layers.size());
  for (const Csr& layer : layers) matrices.push_back(matrix_of(layer));
  const py::gil_scoped_release released;
  Dropped dropped;
  Graph graph = make_graph(std::move(matrices), {directed, weighted}, &dropped);
  return {std::move(graph), dropped};
}

std::pair<Graph, Dropped> from_edges(Vertex vertices, const Flat<Vertex>& ends, bool directed,
                                     const Flat<float>& weights, const Flat<std::uint16_t>& layers,
                                     Texts layer_names, const Texts& names) {
  EdgeList list{vertices, {}, vector_of(weights), vector_of(layers), std::move(layer_names),
                directed};
  const auto flat = span_of(ends);
  const py::gil_scoped_release released;
  list.edges.reserve(flat.size() / 2);
  for (std::size_t i = 1; i < flat.size(); i += 2) list.edges.push_back({flat[i - 1], flat[i]});
  io::NameTable table;
  for (const std::string& name : names) table.add(name);
  // Labels such as 1 and "1" have the same text, and then the library knows vertices by number.
  if (table.size() == vertices) list.names = std::move(table).release();
  Dropped dropped;
  Graph graph = make_graph(std::move(list), &dropped);
  return {std::move(graph), dropped};
}

/// A copy that does not live in a communicator's memory.
Names own_names(const Names& names) {
  return {std::vector(names.offsets.begin(), names.offsets.end()),
          std::vector(names.text.begin(), names.text.end())};
}

py::object decoded(std::string_view text) {
  PyObject* result = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape");
  if (result == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

py::list take_names(const Names& names, const Flat<Vertex>& vertices) {
  py::list taken;
  for (const Vertex u : span_of(vertices)) {
    if (u < 0 || u + 1 >= std::ssize(names.offsets)) throw py::index_error();
    taken.append(decoded(names[u]));
  }
  return taken;
}

void bind_graphs(py::module_& module) {
  py::class_<Names>(module, "Names").def("empty", &Names::empty).def("take", take_names);
  py::class_<Dropped>(module, "Dropped")
      .def_readonly("self_loops", &Dropped::self_loops)
      .def_readonly("repeated_edges", &Dropped::repeated_edges);
  py::class_<Graph>(module, "Graph")
      .def("size", &Graph::size)
      .def("edges", &Graph::edges)
      .def_readonly("directed", &Graph::directed)
      .def_readonly("weighted", &Graph::weighted)
      .def_readonly("names", &Graph::names);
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
  module.def("from_matrices", from_matrices).def("from_edges", from_edges);
  module.def(
      "read_graph",
      [](const std::string& path, const ReadOptions& options) {
        GraphFile file = read_graph(path, options);
        return std::pair(std::move(file.graph), std::move(file.notes));
      },
      WithoutGil());

  py::enum_<io::PairKind>(module, "PairKind")
      .value("seeds", io::PairKind::known)
      .value("similarity", io::PairKind::similarity)
      .value("start", io::PairKind::match);
  module.def("read_pairs",
             [](const std::string& path, const Graph& a, const Graph& b, io::PairKind kind) {
               return array_of(io::PairReader(a, b).read(path, kind));
             });
}

// Settings

void assign(Settings& settings, const std::string& name, const Texts& texts) {
  for (const Setting& setting : describe(settings)) {
    if (setting.name != name) continue;
    if (texts.size() != 1 && !std::holds_alternative<std::vector<std::int64_t>*>(setting.target)) {
      throw InputError("it takes one value");
    }
    for (const std::string& text : texts) io::parse_setting(setting.target, text);
  }
}

/// The name, help and default of each.
auto described_settings() {
  Settings defaults;
  std::vector<std::tuple<std::string, std::string, std::optional<std::string>>> all;
  for (const Setting& setting : describe(defaults)) {
    all.emplace_back(setting.name, setting.help, io::setting_text(setting.target));
  }
  return all;
}

// Matching

/// Taking the GIL from a busy thread costs 5 ms, so this keeps the loss to 5%.
constexpr double seconds_between_signal_checks = 0.1;

/// One call of `match`, which Python fills in.
struct Job {
  Input input;
  Settings settings;
  Texts notes;
  double seconds_reading = 0;
  std::optional<std::int64_t> communicator;  ///< A Fortran handle.
  std::string store;
  bool resume = false;
  double checkpoint_seconds = StoreOptions{}.checkpoint_seconds;
  py::object progress = py::none();
  py::object cancelled = py::none();
};

void warn(const std::string& cause) {
  const py::gil_scoped_acquire held;
  py::module_::import("warnings").attr("warn")(decoded("the store was not saved: " + cause));
}

/// Ctrl-C ends the match at once. With a store it waits in `interrupt` while the work is saved.
Hooks hooks_of(const Job& job, std::exception_ptr& interrupt) {
  Hooks hooks;
  hooks.clock = [&job, clock = Stopwatch()] { return job.seconds_reading + clock.seconds(); };
  if (!job.progress.is_none()) {
    hooks.progress = [&job](const Progress& now) {
      const py::gil_scoped_acquire held;
      job.progress(Progress(now));  // Python may keep it.
    };
  }
  hooks.cancelled = [&job, clock = Stopwatch(), last = 0.0]() mutable {
    if (clock.seconds() < last + seconds_between_signal_checks) return false;
    last = clock.seconds();
    const py::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    return !job.cancelled.is_none() && static_cast<bool>(py::bool_(job.cancelled()));
  };
  if (job.store.empty()) return hooks;
  const auto deferred = [&interrupt](const auto& call) {
    try {
      return interrupt != nullptr || call();
    } catch (const py::error_already_set&) {
      interrupt = std::current_exception();
      return true;
    }
  };
  hooks.cancelled = [deferred, inner = hooks.cancelled] { return deferred(inner); };
  if (hooks.progress) {
    hooks.progress = [deferred, inner = hooks.progress](const Progress& now) {
      deferred([&] { return inner(now), false; });
    };
  }
  return hooks;
}

Result search_and_save(const Job& job, const Input& input, Communicator& ranks) {
  std::exception_ptr interrupt;
  const Hooks hooks = hooks_of(job, interrupt);
  std::optional<Store> store;
  if (!job.store.empty()) {
    store.emplace(StoreOptions{job.store, job.resume, job.checkpoint_seconds, warn}, input,
                  job.settings, &ranks);
  }
  Result result = match(input, job.settings, store ? store->hooks(hooks) : hooks, &ranks);
  result.notes.insert(result.notes.begin(), job.notes.begin(), job.notes.end());
  try {
    if (store) store->save(result);
  } catch (const std::runtime_error& error) {
    warn(error.what());  // Raising would lose the match as well.
  }
  if (interrupt) std::rethrow_exception(interrupt);
  return result;
}

py::dict run(const Job& job) {
  Result result;
  std::string text;
  std::string json;
  std::pair<Names, Names> names{job.input.a.names, job.input.b.names};
  {
    const py::gil_scoped_release released;
    const auto ranks =
        job.communicator ? mpi_communicator(*job.communicator) : std::make_unique<Communicator>();
    Input input = job.input;
    share_input(input, *ranks);
    if (ranks->rank() > 0) names = {own_names(input.a.names), own_names(input.b.names)};
    result = search_and_save(job, input, *ranks);
    io::Summary summary{input, job.settings, result, ranks->size()};
    summary.seconds_reading = job.seconds_reading;
    text = summary_text(summary);
    json = summary_json(summary);
  }
  return py::dict("rows"_a = array_of(result.rows),
                  "alternatives"_a = array_of(result.alternatives), "names"_a = names,
                  "summary"_a = decoded(text), "report"_a = json);
}

void set_input(Job& job, const Graph& a, const Graph& b, const Flat<ScoredPair>& seeds,
               const Flat<ScoredPair>& similarity, const Flat<ScoredPair>& start) {
  job.input = {a, b, {}, vector_of(similarity), vector_of(start)};
  for (const ScoredPair& seed : span_of(seeds)) job.input.seeds.push_back({seed.a, seed.b});
}

void bind_matching(py::module_& module) {
  py::class_<Progress>(module, "Progress")
      .def_readonly("candidates", &Progress::candidates)
      .def_readonly("budget", &Progress::budget)
      .def_readonly("best_overlap", &Progress::best_overlap)
      .def_readonly("phase", &Progress::phase)
      .def_readonly("pairs", &Progress::pairs)
      .def_readonly("seconds", &Progress::seconds);
  py::class_<Settings>(module, "Settings").def("assign", assign).def("validate", [](Settings& s) {
    validate(s);
  });
  py::class_<Job>(module, "Job")
      .def(py::init())
      .def("set_input", set_input)
      .def("run", run)
      .def_readonly("settings", &Job::settings)
      .def_readwrite("notes", &Job::notes)
      .def_readwrite("seconds_reading", &Job::seconds_reading)
      .def_readwrite("communicator", &Job::communicator)
      .def_readwrite("store", &Job::store)
      .def_readwrite("resume", &Job::resume)
      .def_readwrite("checkpoint_seconds", &Job::checkpoint_seconds)
      .def_readwrite("progress", &Job::progress)
      .def_readwrite("cancelled", &Job::cancelled);
  module.def("settings", described_settings);
}

}  // namespace
}  // namespace corrmatch

PYBIND11_MODULE(_core, module) {
  using namespace corrmatch;
  PYBIND11_NUMPY_DTYPE(ScoredPair, a, b, score);
  pybind11::register_exception<InputError>(module, "InputError", PyExc_ValueError);
  module.attr("version") = std::string(version());
  module.attr("max_layers") = io::max_layers;
  module.attr("store_format_version") = store::format_version;
  module.def("check_seal", [](const std::string& path) { io::hdf5::check_seal(path); });
  bind_graphs(module);
  bind_matching(module);
  // A forked child, as multiprocessing makes, would wait for ever on its parent's OpenMP threads.
  const pybind11::cpp_function end_threads([] { omp_pause_resource_all(omp_pause_soft); });
  pybind11::module_::import("os").attr("register_at_fork")(pybind11::arg("before") = end_threads);
}
