// The anneal engine: its gradient against differences, small matches against brute force, and the
// kinds of input that real networks bring.
#include "engines/anneal/annealing.hpp"
#include "engines/anneal/gradient.hpp"
#include "numeric/sinkhorn.hpp"
#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/matches.hpp"
#include "support/matrices.hpp"

using namespace corrmatch;
using namespace corrmatch::test;
using numeric::Matrix;

namespace {

const Settings annealing{.engine = "anneal", .threads = 1};

/// The relaxed objective of gradient.hpp, entry by entry.
double agreement(const Problem& problem, const Matrix& beliefs, double softness) {
  double total = 0;
  for (const auto& [a, b] : problem.objective.terms) {
    std::vector<std::vector<double>> left(a.size(), std::vector<double>(b.size()));
    auto right = left;
    for (Vertex u = 0; u < a.size(); ++u) {
      for (Vertex v = 0; v < b.size(); ++v) {
        for (auto arc = a.offsets[u]; arc < a.offsets[u + 1]; ++arc) {
          left[u][v] += static_cast<double>(a.weight(arc)) * beliefs(a.targets[arc], v);
        }
        for (auto arc = b.offsets[v]; arc < b.offsets[v + 1]; ++arc) {
          right[u][b.targets[arc]] += static_cast<double>(b.weight(arc)) * beliefs(u, v);
        }
      }
      for (Vertex y = 0; y < b.size(); ++y) {
        const double mean = (std::abs(left[u][y]) + std::abs(right[u][y])) / 2;
        total += (1 + softness) * left[u][y] * right[u][y] / (softness + mean) / 2;
      }
    }
  }
  return total;
}

double best_objective(const Problem& problem) {
  Matching order(problem.b.size());
  std::iota(order.begin(), order.end(), 0);
  double best = -1e9;
  do {
    const Matching matching(order.begin(), order.begin() + problem.a.size());
    best = std::max(best, worth(problem, matching).objective);
  } while (std::next_permutation(order.begin(), order.end()));
  return best;
}

/// Each vertex joined to the next two. Every rotation and reflection is a perfect match.
EdgeList ring(Vertex size) {
  EdgeList list{.vertices = size};
  for (Vertex u = 0; u < size; ++u) {
    for (const Vertex step : {1, 2}) list.edges.push_back({u, (u + step) % size});
  }
  return list;
}

/// The graph on the vertices `first` to `last`, numbered backwards.
Graph part_of(const Graph& graph, Vertex first, Vertex last) {
  EdgeList part{.vertices = last - first + 1};
  for (const auto [u, x] : edge_list(graph).edges) {
    if (std::min(u, x) >= first && std::max(u, x) <= last)
      part.edges.push_back({last - u, last - x});
  }
  return make_graph(part);
}

}  // namespace

TEST_CASE("the gradient is the slope of the relaxed objective") {
  Random random(1, 0);
  for (const int features : {0, +directed, +weighted, directed | weighted | layered}) {
    const Problem problem = make_problem(random_input(131, 150, 0.05, features, random));
    Matrix beliefs = random_matrix(131, 150, 2);
    for (const float softness : {0.3F, 10.0F}) {
      for (const auto& [u, v] : {Pair{0, 0}, Pair{70, 33}, Pair{130, 149}}) {
        Matrix moved = beliefs;
        moved(u, v) += 0x1p-12F;
        const double slope =
            (agreement(problem, moved, softness) - agreement(problem, beliefs, softness)) * 0x1p12;
        on_every_target([&, row = u, column = v] {
          Matrix sum(131, 150);
          sum.fill(1);
          anneal::Gradient(problem.objective).add(beliefs, softness, sum);
          CHECK(sum(row, column) - 1 == Approx(slope).margin(0.01));
        });
      }
    }
  }
}

TEST_CASE("Sinkhorn scaling keeps spare columns within a capacity") {
  const Matrix field = random_matrix(20, 60, 3);
  Matrix beliefs(20, 60);
  numeric::Sinkhorn sinkhorn(20, 60, 0.7F);
  for (int call = 0; call < 20; ++call) sinkhorn.scale(field, beliefs, 3, 0.4F);
  double fullest = 0;
  for (int j = 0; j < 60; ++j) {
    double sum = 0;
    for (int i = 0; i < 20; ++i) sum += beliefs(i, j);
    fullest = std::max(fullest, sum);
  }
  CHECK(fullest == Approx(0.4).margin(1e-3));
}

TEST_CASE("small matches of every kind have the objective that brute force finds") {
  Random random(2, 0);
  for (int features = 0; features <= all_features; ++features) {
    for (const Vertex size : {5, 7}) {
      const Input input = random_input(size, 7, 0.6, features, random);
      const double best = best_objective(make_problem(input));
      INFO("features " << features << ", size " << size);
      CHECK(match(input, annealing).objective == Approx(best).margin(1e-3));
      CHECK(match(input).objective == Approx(best).margin(1e-3));
    }
  }
}

TEST_CASE("noisy copies of a network with hubs are matched, at equal or unequal densities") {
  const Graph graph = graph_with_hubs(300, 5, 1);
  for (const auto& [keep_a, keep_b] : {std::pair{0.85, 0.85}, std::pair{1.0, 0.65}}) {
    const Instance pair = noisy_copies(graph, keep_a, keep_b, 1);
    CHECK(right(match({pair.a, pair.b}, annealing), pair) > 0.95);
  }
}

TEST_CASE("a graph inside another, and graphs that overlap, are matched") {
  const Graph graph = graph_with_hubs(300, 6, 2);
  const Graph inner = part_of(graph, 0, 179);
  CHECK(match({inner, graph}, annealing).common_edges == inner.edges());

  const Result result = match({part_of(graph, 10, 299), part_of(graph, 0, 259)}, annealing);
  CHECK(std::ranges::count_if(
            result.rows, [](const ScoredPair& row) { return 299 - row.a == 259 - row.b; }) > 235);
}

TEST_CASE("direction, weights and layers each tell apart what the edges alone cannot") {
  for (const int features : {+directed, +weighted, +layered, directed | weighted | layered}) {
    Random random(3, 0);
    const Instance pair = noisy_copies(decorated(ring(60), features, random), 1, 1, 1);
    INFO("features " << features);
    CHECK(right(match({pair.a, pair.b}, annealing), pair) == 1);
    CHECK(right(match({pair.a, pair.b}), pair) == 1);
  }
}

TEST_CASE("complete graphs whose weights vary little are matched") {
  Random random(6, 0);
  const Matching truth = random.permutation(60);
  EdgeList a{.vertices = 60};
  EdgeList b = a;
  for (Vertex u = 0; u < 60; ++u) {
    for (Vertex x = 0; x < u; ++x) {
      a.edges.push_back({u, x});
      a.weights.push_back(10 + random.normal());
      b.edges.push_back({truth[u], truth[x]});
      b.weights.push_back(a.weights.back() + 0.4 * random.normal());
    }
  }
  const Instance pair{make_graph(a), make_graph(b), truth};
  CHECK(right(match({pair.a, pair.b}, annealing), pair) == 1);
}

TEST_CASE("multiplying one graph's weights by a constant changes nothing") {
  Random random(4, 0);
  const Graph graph = decorated(edge_list(graph_with_hubs(100, 2, 3)), weighted, random);
  const Instance pair = noisy_copies(graph, 0.8, 0.8, 1);
  EdgeList scaled = edge_list(pair.b);
  for (float& weight : scaled.weights) weight *= 1000;
  CHECK(match({pair.a, pair.b}).rows == match({pair.a, make_graph(scaled)}).rows);
}

TEST_CASE("seeds, similarity and a soft start each choose among perfect matches") {
  const Instance pair = noisy_copies(make_graph(ring(60)), 1, 1, 1);
  Input seeded{pair.a, pair.b};
  Input similar = seeded;
  Input started = seeded;
  for (Vertex u = 0; u < 60; u += 7) {
    seeded.seeds.push_back({u, pair.truth[u]});
    similar.similarity.push_back({u, pair.truth[u], 1});
  }
  for (Vertex u = 0; u < 60; ++u) {
    started.start.push_back({u, pair.truth[u % 2 == 0 ? u : (7 * u + 20) % 60], 0.5});
  }
  for (const Input& input : {seeded, similar, started}) {
    CHECK(right(match(input, annealing), pair) == 1);
    CHECK(right(match(input), pair) == 1);
  }
}

TEST_CASE("the largest scores that fit a float do no harm") {
  const Instance pair = noisy_copies(graph_with_hubs(80, 4, 5), 1, 1, 1);
  Input input{pair.a, pair.b};
  input.similarity = {{3, pair.truth[3], 3e38}, {4, pair.truth[5], -3e38}};
  CHECK(right(match(input, annealing), pair) == 1);
}

TEST_CASE("annealing keeps the given pairs and finds the rest") {
  const Task task(noisy_copies(graph_with_hubs(200, 5, 4), 0.9, 0.9, 1));
  Random random(5, 0);
  const Matching found = anneal::anneal(task.problem, task.first_pairs(120), {}, random);
  CHECK(std::equal(found.begin(), found.begin() + 120, task.truth.begin()));
  CHECK(share_right(found, task.truth) > 0.97);
}
