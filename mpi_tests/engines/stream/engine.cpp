// Tree features against their predicted correlations, the kernel against its formula, and whole
// runs.
#include <omp.h>

#include "engines/stream/iteration.hpp"
#include "numeric/threads.hpp"
#include "support/catch.hpp"
#include "support/instances.hpp"
#include "support/matches.hpp"

using namespace corrmatch;
using namespace corrmatch::test;

TEST_CASE("tree features are orthonormal, and a true pair's have the correlation rho to the size") {
  const double rho = 0.8;
  const Instance pair = correlated_pair(6000, 40, rho, 1);
  const TreeFeatures a(pair.a.skeleton, 6);
  const TreeFeatures b(pair.b.skeleton, 6);
  REQUIRE(a.count() == 1 + 1 + 2 + 4 + 9 + 20);  // Rooted trees, by their vertices.
  std::vector<float> x(a.count());
  std::vector<float> y(a.count());
  std::vector<double> squares(a.count());
  std::vector<double> with_next(a.count());
  std::vector<double> with_twin(a.count());
  for (Vertex u = 0; u < pair.a.size(); ++u) {
    a.describe(u, no_vertex, x);
    b.describe(pair.truth[u], no_vertex, y);
    for (int k = 0; k < a.count(); ++k) {
      squares[k] += x[k] * x[k] / 6000.0;
      with_next[k] += x[k] * x[(k + 1) % a.count()] / 6000.0;
      with_twin[k] += x[k] * y[k] / 6000.0;
    }
  }
  for (int k = 0; k < a.count(); ++k) {
    CHECK(std::abs(squares[k] - 1) < 0.05);
    CHECK(std::abs(with_next[k]) < 0.04);
    CHECK(std::abs(with_twin[k] - std::pow(rho, a.sizes()[k])) < 0.07);
  }
}

TEST_CASE("graphs without variety have finite features") {
  for (const Graph& graph : degenerate_graphs()) {
    const TreeFeatures features(graph.skeleton, 5);
    std::vector<float> values(features.count());
    features.describe(0, no_vertex, values);
    CHECK(std::ranges::all_of(values, [](float value) { return std::abs(value) < 100; }));
  }
}

TEST_CASE("the scan computes its formula, for every row and column") {
  using namespace stream;
  constexpr Vertex size = 331;
  constexpr int count = 6;
  Random random(2, 0);
  const std::vector graphs{correlated_pair(size, 300, 1, 2).a.skeleton,
                           correlated_pair(size, 3, 1, 3).a.skeleton};
  std::vector<std::int16_t> theirs(std::size_t{size + column_group} * count);
  std::vector<Column> columns(size);
  Panel panel;
  panel.feature_pairs = count / 2;
  panel.features.resize(std::size_t{count} * lanes);
  panel.column_features = theirs.data();
  panel.feature_unit = 1e-4F;
  std::vector<std::int16_t> fine(std::size_t{size} * fine_block);
  panel.fine_count = fine_block;
  panel.fine.resize(std::size_t{lanes} * fine_block);
  panel.column_fine = fine.data();
  panel.graphs = graphs;
  panel.height = size;
  panel.lines.resize(std::size_t{2} * size);
  panel.vote_unit = 1e-4F;
  panel.columns = columns;
  panel.exceptions = {{7, 3, 0.5F, 0}, {7, 40, 1, 2}};
  panel.most = 20;
  const auto real = [&] { return static_cast<float>(random.normal()); };
  for (auto* values : {&theirs, &panel.features, &fine, &panel.fine}) {
    for (std::int16_t& value : *values) value = static_cast<std::int16_t>(50 * real());
  }
  for (Line& line : panel.lines)
    std::ranges::generate(line.bytes,
                          [&] { return static_cast<std::uint8_t>(random.bits() | 128); });
  for (Column& column : columns) column = {real() - 6, real(), real()};
  for (Lanes* values : {&panel.offsets, &panel.degrees, &panel.mean_votes})
    std::ranges::generate(*values, real);

  Tally tally;
  tally.bars.fill(-1e9F);
  scan(panel, 0, size, tally);
  for (int r = 0; r < lanes; ++r) {
    REQUIRE(tally.hits[r].size() == size);
    double odds = 0;
    double error = 0;
    for (Vertex v = 0; v < size; ++v) {
      double votes = 0;
      for (int kind = 0; kind < 2; ++kind) {
        for (const Vertex y : graphs[kind].neighbours(v))
          votes += 1e-4 * panel.lines[kind * size + y].bytes[r % 32 * 2 + r / 32];
      }
      double plain = votes * (v == 7 && r == 3 ? 0.5 : 1) + (v == 7 && r == 40 ? 2 : 0) +
                     panel.offsets[r] + columns[v].offset -
                     panel.degrees[r] * columns[v].mean_votes -
                     panel.mean_votes[r] * columns[v].degree;
      for (int k = 0; k < count; ++k)
        plain += 1e-4 * panel.features[panel.place(r, k)] * theirs[v * count + k];
      for (int k = 0; k < fine_block; ++k)
        plain += 1e-4 * panel.fine[r * fine_block + k] * fine[v * fine_block + k];
      error = std::max(error, std::abs(tally.hits[r][v].log_odds - plain));
      odds += std::exp(std::min(plain, 20.0));
    }
    CHECK(error < 1e-4);
    CHECK(std::abs(tally.row_sums[r] / odds - 1) < 0.04);
  }
}

TEST_CASE("the lists are the same on any number of threads, and within their budget") {
  const Task task(correlated_pair(700, 30, 0.7, 4));
  const auto lists_on = [&](int threads) {
    const numeric::ThreadCount count(threads, threads);
    stream::Iteration iteration(task.problem, pair_features(task.problem), 0.66,
                                task.problem.seeded());
    for (int step = 0; step < 3; ++step) iteration.step();
    CHECK(std::ssize(iteration.lists().entries) <= 700 * stream::list_length(task.problem));
    return stream::likeliest_pairs(iteration.lists(), 100'000, 700);
  };
  CHECK((lists_on(1) == lists_on(3)));
}

TEST_CASE("stream solves a pair without being told rho, and not an unrelated one") {
  const Settings settings{.engine = "stream", .candidates = 1, .threads = 1};
  const Instance pair = correlated_pair(3200, 40, 0.74, 5);
  CHECK(right(match({pair.a, pair.b}, settings), pair) > 0.99);
  const Instance unrelated = correlated_pair(600, 30, 0, 5);
  CHECK(
      match({unrelated.a, unrelated.b}, {.engine = "stream", .candidates = 3}).judgement.verdict ==
      Verdict::no_match);
}

TEST_CASE("seeds, similarity and direction each take stream below its reach") {
  const Settings settings{.engine = "stream", .candidates = 1, .threads = 1};
  const bool directed = GENERATE(false, true);
  const Instance pair = random_pair("er", 1500, 40, directed ? 0.64 : 0.55, 6, {}, directed);
  Input input{pair.a, pair.b};
  if (!directed) {
    CHECK(right(match(input, settings), pair) < 0.1);
    const bool by_seeds = GENERATE(false, true);
    for (Vertex u = 0; u < (by_seeds ? 30 : 300); ++u) {
      if (by_seeds) input.seeds.push_back({u, pair.truth[u]});
      if (!by_seeds) input.similarity.push_back({u, pair.truth[u], 1});
    }
  }
  CHECK(right(match(input, settings), pair) > 0.99);
}
