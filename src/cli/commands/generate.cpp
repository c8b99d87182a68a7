// corrmatch generate: a pair of graphs and their true correspondence, from a model or from a graph.
#include <fmt/format.h>

#include <memory>

#include "cli/command.hpp"
#include "cli/inputs.hpp"
#include "graph/models.hpp"
#include "io/atomic_file.hpp"
#include "io/draft.hpp"
#include "io/write_table.hpp"

namespace corrmatch::cli {
namespace {

struct Options {
  std::string model;
  std::optional<std::int64_t> n;
  std::optional<double> degree;
  std::optional<double> rho;
  std::optional<std::int64_t> blocks;
  std::optional<double> mixing;
  std::string from;
  std::optional<double> keep;
  std::optional<double> keep_a;
  std::optional<double> keep_b;
  double drop_a = 0;
  double drop_b = 0;
  std::int64_t seed = 1;
  std::string out;
  GraphOptions graphs;
};

Instance copies(const Options& options) {
  if (!options.model.empty() || options.n || options.degree || options.rho || options.blocks ||
      options.mixing) {
    throw InputError("--from excludes --model, --n, --degree, --rho, --blocks and --mixing");
  }
  if (!options.keep && !options.keep_a && !options.keep_b) {
    throw InputError("--from needs --keep, --keep-a or --keep-b");
  }
  const GraphFile file = read_graph(options.from, read_options(options.graphs));
  print_notes(file.notes);
  const double both = options.keep.value_or(1);
  return noisy_copies(file.graph, options.keep_a.value_or(both), options.keep_b.value_or(both),
                      options.seed);
}

Instance from_model(Options options) {
  if (options.keep || options.keep_a || options.keep_b) {
    throw InputError("--keep, --keep-a and --keep-b need --from");
  }
  const ReadOptions read = read_options(options.graphs);
  if (read.weighted == true || read.layers)
    throw InputError("--weighted and --layers need --from; --model gaussian has weights");
  if (options.model == "gaussian" && options.n && !options.degree)
    options.degree = static_cast<double>(*options.n - 1);
  if (!options.n || !options.degree || !options.rho) {
    throw InputError("generate needs --n, --degree and --rho, or --from");
  }
  if (*options.n < 1 || *options.n > io::max_vertices) {
    throw InputError(fmt::format("--n must be from 1 to {}", io::max_vertices));
  }
  if ((options.blocks || options.mixing) && options.model != "blocks") {
    throw InputError("--blocks and --mixing need --model blocks");
  }
  const Blocks usual;
  return random_pair(options.model.empty() ? "er" : options.model, static_cast<Vertex>(*options.n),
                     *options.degree, *options.rho, options.seed,
                     {options.blocks.value_or(usual.count), options.mixing.value_or(usual.mixing)},
                     read.directed == true);
}

int run(const Options& options) {
  if (options.out.empty()) throw InputError("generate needs --out, the folder to write to");
  Instance pair = options.from.empty() ? from_model(options) : copies(options);
  if (options.drop_a != 0 || options.drop_b != 0)
    pair = drop_vertices(pair, options.drop_a, options.drop_b, options.seed);
  const std::filesystem::path folder = options.out;
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError(options.out, "cannot create the folder: " + error.message());
  for (const char* name : {"a.edges", "b.edges", "truth.tsv"}) {
    io::check_writable(folder / name);
    if (std::filesystem::equivalent(folder / name, options.from, error)) {
      throw InputError(options.from, "--out would overwrite the graph of --from");
    }
  }
  io::write_edge_list(folder / "a.edges", pair.a);
  io::write_edge_list(folder / "b.edges", pair.b);
  io::write_truth(folder / "truth.tsv", pair.a, pair.b, pair.truth);
  fmt::print(stderr, "Wrote {} vertices and {} edges in A, and {} and {} in B, to {}\n",
             pair.a.size(), pair.a.edges(), pair.b.size(), pair.b.edges(), options.out);
  return 0;
}

}  // namespace

Command generate_command() {
  const auto options = std::make_shared<Options>();
  std::vector<Setting> settings{
      {"out", "The folder for a.edges, b.edges and truth.tsv", &options->out},
      {"n", "Vertices", &options->n},
      {"degree", "The mean degree", &options->degree},
      {"rho",
       "The edge correlation; for regular graphs the share of common edges, and for geometric and "
       "power-law the share that each keeps",
       &options->rho},
      {"seed", "Of the random numbers", &options->seed},
      {"model", "er (the default), regular, blocks, gaussian, geometric or power-law",
       &options->model},
      {"blocks", "Communities of the block model (default 4)", &options->blocks},
      {"mixing", "The share of edges between blocks (default 0.2)", &options->mixing},
      {"from", "Make two noisy copies of this graph", &options->from},
      {"keep", "The share of its edges that each copy keeps", &options->keep},
      {"keep-a", "The share that A keeps (default: --keep, or all)", &options->keep_a},
      {"keep-b", "The share that B keeps (default: --keep, or all)", &options->keep_b},
      {"drop-a", "The share of the vertices that A lacks", &options->drop_a},
      {"drop-b", "The share of the vertices that B lacks", &options->drop_b},
  };
  for (Setting& setting : graph_options(options->graphs)) {
    if (!setting.name.starts_with("vertices")) settings.push_back(std::move(setting));
  }
  return {.name = "generate",
          .help = "Make a pair of correlated graphs and their true correspondence",
          .arguments = {},
          .options = std::move(settings),
          .run = [options](Communicator&) { return run(*options); }};
}

}  // namespace corrmatch::cli
