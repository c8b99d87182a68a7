// corrmatch._core: the library on flat arrays. The Python beside it turns users' graphs and labels
// into these. Long work runs without the GIL.
#include <omp.h>

#include <tuple>

#include "bindings.hpp"
#include "control/stopwatch.hpp"
#include "io/atomic_file.hpp"
#include "io/draft.hpp"
#include "io/hdf5.hpp"
#include "io/setting_text.hpp"
#include "io/write_graphml.hpp"
#include "report/page.hpp"
#include "store/header.hpp"

namespace corrmatch::python {
namespace {

using namespace pybind11::literals;

// Settings

void assign(Settings& settings, const std::string& name, const Texts& texts) {
  for (const Setting& setting : describe(settings)) {
    if (setting.name != name) continue;
    const bool is_list = std::holds_alternative<std::vector<std::int64_t>*>(setting.target) ||
                         std::holds_alternative<std::vector<std::string>*>(setting.target);
    if (texts.size() != 1 && !is_list) {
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

/// One call of `match` or `align`, which Python fills in.
struct Job {
  Stopwatch clock;
  Input input;
  std::vector<Graph> graphs;
  Texts labels;
  Settings settings;
  Texts notes;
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
  hooks.clock = [&job] { return job.clock.seconds(); };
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

/// A copy that does not live in a communicator's memory.
Names own_names(const Names& names) {
  return {std::vector(names.offsets.begin(), names.offsets.end()),
          std::vector(names.text.begin(), names.text.end())};
}

std::unique_ptr<Communicator> ranks_of(const Job& job) {
  return job.communicator ? mpi_communicator(*job.communicator) : std::make_unique<Communicator>();
}

/// A match with its graphs, for the outputs that need them.
struct Answer {
  Input input;
  Settings settings;
  double seconds_reading = 0;
  Result result{};
  int ranks = 1;

  io::Summary summary(const Input& graphs) const {
    return {.input = graphs,
            .settings = settings,
            .result = result,
            .ranks = ranks,
            .seconds_reading = seconds_reading};
  }
};

py::dict run(const Job& job) {
  Answer answer{{job.input.a, job.input.b}, job.settings, job.clock.seconds()};
  std::string text;
  std::string json;
  std::pair<Names, Names> names{job.input.a.names, job.input.b.names};
  bool has_graphs = true;
  {
    const py::gil_scoped_release released;
    const auto ranks = ranks_of(job);
    Input input = job.input;
    share_input(input, *ranks);
    has_graphs = ranks->rank() == 0;
    if (!has_graphs) names = {own_names(input.a.names), own_names(input.b.names)};
    answer.result = search_and_save(job, input, *ranks);
    answer.ranks = ranks->size();
    text = summary_text(answer.summary(input));
    json = summary_json(answer.summary(input));
  }
  const Result& result = answer.result;
  py::dict found("rows"_a = array_of(result.rows), "alternatives"_a = array_of(result.alternatives),
                 "absent"_a = std::pair(array_of(result.absent_a), array_of(result.absent_b)),
                 "names"_a = names, "summary"_a = decoded(text), "report"_a = json);
  found["answer"] = has_graphs ? py::cast(std::move(answer)) : py::none();
  return found;
}

/// An alignment with its graphs, likewise.
struct Naming {
  std::vector<Graph> graphs;
  Texts labels;
  Settings settings;
  double seconds_reading = 0;
  Alignment alignment{};
  int ranks = 1;

  io::AlignSummary summary(std::span<const Graph> all) const {
    return {all, labels, settings, alignment, ranks, seconds_reading};
  }
};

py::dict run_alignment(const Job& job) {
  Naming naming{job.graphs, job.labels, job.settings, job.clock.seconds()};
  std::string text;
  std::string json;
  std::vector<Names> names;
  bool has_graphs = true;
  {
    const py::gil_scoped_release released;
    const auto ranks = ranks_of(job);
    std::vector<Graph> graphs = job.graphs;
    share_input(graphs, *ranks);
    has_graphs = ranks->rank() == 0;
    for (const Graph& graph : graphs) names.push_back(own_names(graph.names));
    std::exception_ptr interrupt;
    const Hooks hooks = hooks_of(job, interrupt);
    const StoreOptions store{job.store, job.resume, job.checkpoint_seconds, warn};
    naming.alignment = align(graphs, job.settings,
                             {store, hooks.progress, hooks.cancelled, job.labels}, ranks.get());
    if (!naming.alignment.store_error.empty()) warn(naming.alignment.store_error);
    if (interrupt) std::rethrow_exception(interrupt);
    naming.alignment.notes.insert(naming.alignment.notes.begin(), job.notes.begin(),
                                  job.notes.end());
    naming.ranks = ranks->size();
    text = summary_text(naming.summary(graphs));
    json = summary_json(naming.summary(graphs));
  }
  std::vector<Vertex> cells;
  std::vector<double> confidence;
  for (const Identity& row : naming.alignment.rows) {
    cells.insert(cells.end(), row.vertices.begin(), row.vertices.end());
    confidence.push_back(row.confidence);
  }
  py::dict found("cells"_a = array_of(cells), "confidence"_a = array_of(confidence),
                 "names"_a = names, "summary"_a = decoded(text), "report"_a = json);
  found["naming"] = has_graphs ? py::cast(std::move(naming)) : py::none();
  return found;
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
  py::class_<Answer>(module, "Answer")
      .def("graphs", [](const Answer& x) { return std::pair(x.input.a, x.input.b); })
      .def(
          "page", [](const Answer& x) { return report::page(x.summary(x.input)); }, WithoutGil())
      .def(
          "write_aligned",
          [](const Answer& x, const std::string& path) {
            io::write_aligned(path, x.input.a, x.input.b, x.result.rows);
          },
          WithoutGil());
  py::class_<Naming>(module, "Naming")
      .def(
          "write_aligned",
          [](const Naming& x, const std::string& path) {
            io::write_aligned(path, x.graphs, x.labels, x.alignment.rows);
          },
          WithoutGil())
      .def(
          "page", [](const Naming& x) { return report::page(x.summary(x.graphs)); }, WithoutGil());
  py::class_<Job>(module, "Job")
      .def(py::init())
      .def("set_input", set_input)
      .def("run", run)
      .def("align", run_alignment)
      .def_readwrite("graphs", &Job::graphs)
      .def_readwrite("labels", &Job::labels)
      .def_readonly("settings", &Job::settings)
      .def_readwrite("notes", &Job::notes)
      .def_readwrite("communicator", &Job::communicator)
      .def_readwrite("store", &Job::store)
      .def_readwrite("resume", &Job::resume)
      .def_readwrite("checkpoint_seconds", &Job::checkpoint_seconds)
      .def_readwrite("progress", &Job::progress)
      .def_readwrite("cancelled", &Job::cancelled);
  module.def("settings", described_settings);
}

}  // namespace
}  // namespace corrmatch::python

PYBIND11_MODULE(_core, module) {
  using namespace corrmatch;
  using namespace corrmatch::python;
  PYBIND11_NUMPY_DTYPE(ScoredPair, a, b, score);
  pybind11::register_exception<InputError>(module, "InputError", PyExc_ValueError);
  module.attr("version") = std::string(version());
  module.attr("max_layers") = io::max_layers;
  module.attr("store_format_version") = store::format_version;
  module.def("check_seal", [](const std::string& path) { io::hdf5::check_seal(path); });
  module.def("write_text",
             [](const std::string& path, const std::string& text) { io::write_text(path, text); });
  bind_graphs(module);
  bind_tables(module);
  bind_matching(module);
  // A forked child, as multiprocessing makes, would wait for ever on its parent's OpenMP threads.
  const pybind11::cpp_function end_threads([] { omp_pause_resource_all(omp_pause_soft); });
  pybind11::module_::import("os").attr("register_at_fork")(pybind11::arg("before") = end_threads);
}
