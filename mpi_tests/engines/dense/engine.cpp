// The dense engine: its kernels against plain ones, its order of sequences, and whole matches.
#include <cmath>

#include "corrmatch/match.hpp"
#include "engines/dense/cycles.hpp"
#include "engines/dense/extensions.hpp"
#include "engines/dense/messages.hpp"
#include "graph/models.hpp"
#include "support/catch.hpp"
#include "support/matches.hpp"
#include "support/matrices.hpp"

using namespace corrmatch;
using namespace corrmatch::test;
using numeric::FixedMatrix;
using numeric::Matrix;

namespace {

Matrix floats(const FixedMatrix& fixed) {
  Matrix out(fixed.rows(), fixed.columns());
  for (int i = 0; i < out.rows(); ++i) {
    for (int j = 0; j < out.columns(); ++j) out(i, j) = fixed(i, j);
  }
  return out;
}

Matrix centring(int n) {
  Matrix projector(n, n);
  projector.fill(-1.0F / static_cast<float>(n));
  for (int i = 0; i < n; ++i) projector(i, i) += 1;
  return projector;
}

Matrix doubly_centred(const Matrix& m) {
  return plain_product(plain_product(centring(m.rows()), m), centring(m.columns()));
}

Matrix entrywise(Matrix m, const auto& change) {
  for (int i = 0; i < m.rows(); ++i) {
    for (int j = 0; j < m.columns(); ++j) m(i, j) = change(m(i, j), i, j);
  }
  return m;
}

}  // namespace

TEST_CASE("fixed-point steps equal their plain formulas") {
  const int rows = GENERATE(32, 139);
  const int columns = rows + 10;
  const Adjacency graph = correlated_pair(rows, 0.2 * rows, 0.9, 1).a.skeleton;
  const numeric::CentredGraph centred(graph);
  const Matrix a = doubly_centred(entrywise(Matrix(rows, rows), [&](float, int i, int j) {
    const float edge = graph.find(i, j) >= 0 ? 1 : 0;
    return i == j ? 0 : (edge - centred.density()) / centred.deviation();
  }));
  const Matrix beliefs = entrywise(random_matrix(rows, columns, 2),
                                   [](float x, int, int) { return 0.05F * std::exp(x); });
  const Matrix capped =
      entrywise(beliefs, [](float p, int, int) { return 3000 * p / (1 + p / 0.4F); });

  on_every_target([&] {
    FixedMatrix messages(rows, columns);
    dense::Messenger(rows, columns).send(beliefs, 0.4F, 3000, messages);
    const Matrix sent = floats(messages);
    CHECK(greatest_difference(sent, doubly_centred(capped)) < 0.51);

    const FixedMatrix out = centred.times(messages, 0.5F, FixedMatrix(messages));
    const Matrix product = entrywise(plain_product(a, sent),
                                     [&](float x, int i, int j) { return x - sent(i, j) / 2; });
    CHECK(greatest_difference(floats(out), product) < 1.5);

    Matrix field(rows, columns);
    dense::add_votes(beliefs, messages, 2, field);
    CHECK(greatest_difference(field, entrywise(sent, [&](float x, int i, int j) {
                                return beliefs(i, j) + 2 * x;
                              })) < 1e-3);

    FixedMatrix turned = transposed(messages, FixedMatrix(columns, rows));
    dense::bend(turned, 1e-3F);
    const Matrix bent = entrywise(Matrix(columns, rows), [&](float, int i, int j) {
      return sent(j, i) * (1 - 1e-3F * sent(j, i));
    });
    CHECK(greatest_difference(floats(turned), bent) < 0.51);
  });
}

TEST_CASE("counts of cycles are correlated as the power of rho that their length gives") {
  constexpr int n = 800;
  const Instance pair = correlated_pair(n, 160, 0.9, 3);
  const Matrix of_a = dense::count_cycles(pair.a.skeleton);
  const Matrix of_b = dense::count_cycles(pair.b.skeleton);
  for (int k = 0; k < of_a.rows(); ++k) {
    double correlation = 0;
    for (Vertex u = 0; u < n; ++u) correlation += of_a(k, u) * of_b(k, pair.truth[u]) / n;
    CHECK(correlation == Approx(std::pow(0.9, dense::shortest_cycle + k)).margin(0.1));
  }
}

TEST_CASE("sequences come likeliest first, and each set of pairs once") {
  using Sequences = std::vector<std::vector<Pair>>;
  Matrix beliefs(3, 4);
  beliefs(0, 1) = 0.5F;
  beliefs(2, 3) = 0.4F;
  beliefs(1, 0) = 0.1F;
  const Problem problem = make_problem({make_graph({.vertices = 3}), make_graph({.vertices = 4})});
  Frontier frontier;
  const auto extend = [&](const std::vector<Pair>& seeds, std::size_t count) {
    const std::vector<double> note = dense::likeliest_pairs(beliefs, seeds, count);
    frontier.extend(seeds, dense::extensions(problem, note, seeds.size()));
  };
  const auto take = [&](std::size_t count) {
    Sequences sequences;
    for (const Candidate& candidate : frontier.take(count)) sequences.push_back(candidate.seeds);
    return sequences;
  };
  extend({}, 10);
  const Sequences singles = take(2);
  CHECK(singles == Sequences{{{0, 1}}, {{2, 3}}});
  beliefs(0, 1) = 0.3F;
  for (const auto& seeds : singles) extend(seeds, 1);
  CHECK(take(10) == Sequences{{{0, 1}, {2, 3}}, {{1, 0}}});
}

TEST_CASE("dense solves the model with no seeds and no rho") {
  const auto [n, degree, rho] = GENERATE(table<Vertex, double, double>(
      {{60, 20, 0.92}, {200, 100, 0.75}, {300, 20, 0.8}, {300, 240, 0.75}, {500, 80, 0.66}}));
  const Instance pair = correlated_pair(n, degree, rho, 5);
  const Result result = match({pair.a, pair.b}, {.engine = "dense", .threads = 1});
  CHECK(right(result, pair) == 1);
  CHECK(result.ending == Ending::solved);
}

TEST_CASE("guessed and given seeds reach below the seedless run") {
  const Instance pair = correlated_pair(300, 60, 0.6, 2);
  Input input{pair.a, pair.b};
  CHECK(right(match(input, {.candidates = 3, .threads = 1}), pair) < 0.2);
  const Result searched = match(input, {.threads = 2});
  CHECK(right(searched, pair) == 1);
  CHECK(!searched.seeds.empty());
  CHECK(match(input, {.seed_length = 2, .threads = 1}).seeds.size() == 2);
  for (Vertex u = 0; u < 4; ++u) input.seeds.push_back({u, pair.truth[u]});
  CHECK(right(match(input, {.candidates = 3, .threads = 1}), pair) == 1);
}
