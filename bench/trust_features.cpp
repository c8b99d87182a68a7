// trust_features FOLDER [--directed] [--weighted] [--engine NAME --candidates COUNT]
//
// Matches the folder's a.edges and b.edges as `match` does, with its seeds.tsv and
// similarity.tsv if it has them. It prints the judge's margins, and then for each row whether it is
// right and what the judge knew of it. The truth is read last. bench/fit_trust.py runs it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corrmatch/io.hpp"
#include "io/pairs.hpp"
#include "numeric/threads.hpp"
#include "search/conclusion.hpp"

using namespace corrmatch;

int main(int argc, char** argv) {
  const std::filesystem::path folder = argv[1];
  ReadOptions reading;
  Settings settings;
  for (int i = 2; i < argc; ++i) {
    const std::string word = argv[i];
    if (word == "--directed") reading.directed = true;
    if (word == "--weighted") reading.weighted = true;
    if (word == "--engine") settings.engine = argv[++i];
    if (word == "--candidates") settings.candidates = std::stoi(argv[++i]);
  }
  Input input{read_graph(folder / "a.edges", reading).graph,
              read_graph(folder / "b.edges", reading).graph};
  const auto table = [&](const char* name, io::PairKind kind) {
    const bool some = exists(folder / name) && file_size(folder / name) > 0;
    return some ? io::PairReader(input.a, input.b).read(folder / name, kind)
                : std::vector<ScoredPair>();
  };
  const auto pairs = [&](const char* name) {
    return pairs_of(io::to_matching(table(name, io::PairKind::known), input.a.size()));
  };
  input.seeds = pairs("seeds.tsv");
  input.similarity = table("similarity.tsv", io::PairKind::similarity);

  const numeric::ThreadCount threads(1, 1);
  const Problem problem = make_problem(input);
  const Hooks hooks;
  search::Watch watch({}, hooks, false);

  Communicator alone;
  constexpr double bytes = 1e10;
  auto found = search::run_search(
      problem, settings, search::select_engines(problem, settings, bytes), hooks, watch, alone);
  const auto [matching, assessment, judge, hurried] =
      search::conclude(problem, settings, found, bytes, watch, alone);

  const Matching truth = matching_of(problem.reoriented(pairs("truth.tsv")), problem.a.size());
  const Matching seeds = problem.seeded();
  const auto& rivals = judge->rivals();
  fmt::print("{} {:.3g} {:.3g} {:.3g} {} {:.3g}\n", to_string(assessment.judgement.verdict),
             judge->nearby().loss, judge->nearby().nats, judge->patchiness(), rivals.size(),
             rivals.empty() ? 0 : rivals[0].loss);
  for (Vertex u = 0; u < std::ssize(assessment.features) && rivals.size() < 2; ++u) {
    if (seeds[u] != no_vertex) continue;
    // Which of a match and its rival is true is not for the regression to say.
    const bool right =
        truth[u] != no_vertex && (judge->peers().contains(u, truth[u]) ||
                                  (!rivals.empty() && rivals[0].matching[u] == truth[u]));
    fmt::print("{:d} {:.4g}\n", right, fmt::join(assessment.features[u], " "));
  }
}
