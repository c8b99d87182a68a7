// The paper's predictions, against closed forms and against what random graphs really give.
// Unless a test says otherwise, a tolerance is about four standard errors.
#include <algorithm>
#include <cmath>

#include "engines/sets/directions.hpp"
#include "engines/sets/iteration.hpp"
#include "engines/sets/trace.hpp"
#include "graph/random.hpp"
#include "graph/rows.hpp"
#include "seeded.hpp"
#include "support/catch.hpp"

using namespace corrmatch;
using namespace corrmatch::sets;
using test::Seeded;

namespace {

/// The density of `a`, and the correlation of its arcs with their images in `b`.
Law measure_law(const Adjacency& a, const Adjacency& b, const Matching& image) {
  double common = 0;
  for (Vertex u = 0; u < a.size(); ++u) {
    for (const Vertex v : a.neighbours(u)) common += b.find(image[u], image[v]) >= 0 ? 1 : 0;
  }
  const double n = a.size();
  const double q = density(a);
  const double other = density(b);
  return {n, q,
          (common / (n * (n - 1)) - q * other) / std::sqrt(q * (1 - q) * other * (1 - other))};
}

/// φ by Simpson's rule over X, with Y's tails in closed form.
double plain_phi(double level, double u) {
  const int steps = 4000;
  const double width = 8.0 / steps;
  const double spread = std::sqrt(2 * (1 - u * u));
  double sum = 0;
  for (int i = 0; i <= steps; ++i) {
    const double x = level + i * width;
    const double tails = std::erfc((level - u * x) / spread) + std::erfc((level + u * x) / spread);
    sum += (i % steps == 0 ? 1 : 2 + 2 * (i % 2)) * std::exp(-x * x / 2) * tails;
  }
  return sum * width / 3 / std::sqrt(2 * std::numbers::pi);
}

double rms_difference(const Matrix& x, const Matrix& y) {
  double sum = 0;
  for (int k = 0; k < x.rows(); ++k) {
    for (int l = 0; l < x.columns(); ++l) sum += std::pow(x(k, l) - y(k, l), 2);
  }
  return std::sqrt(sum / x.rows() / x.columns());
}

double greatest_off_diagonal(const Matrix& eta, const Matrix& form) {
  const Matrix inner = product(product(eta, form), eta, {.transpose_right = true});
  double greatest = 0;
  for (int i = 0; i < inner.rows(); ++i) {
    for (int j = 0; j < i; ++j) greatest = std::max<double>(greatest, std::abs(inner(i, j)));
  }
  return greatest;
}

std::vector<Round> rounds_of(const Seeded& pair) {
  const int seeds = static_cast<int>(pair.problem.seeds.size());
  return Iteration(pair.problem, resolve(pair.problem, pair.settings, seeds), 1)
      .run(pair.problem.seeds);
}

}  // namespace

TEST_CASE("phi and its bounds agree with a direct integral") {
  for (const double level : {0.3, 1.0, 2.5, 10.0}) {
    const Threshold threshold(level);
    CHECK(threshold.phi(1) / threshold.density() == Approx(1).epsilon(1e-6));
    for (const double u : {0.0, 0.01, 0.2, -0.5, 0.9, 0.99}) {
      CHECK(threshold.phi(u) / plain_phi(level, u) == Approx(1).epsilon(2e-4));
      if (u == 0) continue;
      const double ratio = (threshold.phi(u) - threshold.phi(0)) / (u * u);
      CHECK(ratio >= threshold.iota_lower());
      CHECK(ratio <= threshold.iota_upper());
    }
    const double near_zero = (plain_phi(level, 1e-3) - plain_phi(level, 0)) * 1e6;
    CHECK(near_zero / threshold.iota_lower() == Approx(1).epsilon(2e-3));
  }
  CHECK(Threshold(10).density() * 1e23 == Approx(1.524).epsilon(1e-3));
}

TEST_CASE("K_0 is where (2.24) becomes an equality") {
  const Threshold threshold(10);
  const double rho = 0.3;
  const double variance = threshold.density() * (1 - threshold.density());
  const double lower = threshold.iota_lower();
  const double varkappa = log10_varkappa(threshold, rho);
  CHECK(varkappa == Approx(std::log10(1e30 * std::pow(threshold.iota_upper(), 2) /
                                      std::pow(rho, 20) / std::pow(lower * variance, 2))));
  const SeedSets first{1, 0.1, 0.04};
  const double epsilon = (0.04 - 0.01) / (2 * 0.09);
  const double excess = log10_seeds_needed(threshold, rho, first, varkappa, 1.01) - varkappa;
  const double factor = std::pow(lower * rho * rho * epsilon / variance, 2) / 16;
  CHECK(excess / (excess + std::log10(factor)) == Approx(1.01));
}

TEST_CASE("thinning and orientation give the predicted density and correlation") {
  const Seeded pair(600, 359.4, 0.8, 0, 1);
  Random random(1, 1);
  const Adjacency a = thin(pair.input.a.skeleton, 0.7, random);
  const Adjacency b = thin(pair.input.b.skeleton, 0.7, random);
  const Law law = thinned({600, 0.6, 0.8}, 0.7);
  CHECK(measure_law(a, b, pair.truth).q == Approx(law.q).margin(0.005));
  CHECK(measure_law(a, b, pair.truth).rho == Approx(law.rho).margin(0.01));

  const Arcs arcs = orient(a, random);
  const Arcs other = orient(b, random);
  CHECK(density(arcs.out) == Approx(oriented(law).q).margin(0.003));
  CHECK(measure_law(arcs.out, other.out, pair.truth).rho ==
        Approx(oriented(law).rho).margin(0.008));
  CHECK(measure_law(arcs.out, other.in, pair.truth).rho == Approx(oriented(law).rho).margin(0.008));
  Matching same(600);
  std::iota(same.begin(), same.end(), 0);
  CHECK(measure_law(arcs.out, arcs.in, same).rho == Approx(0).margin(0.01));
}

TEST_CASE("the first sets follow (2.3) and (2.5)") {
  // Seeds 0 and 5. Vertex 3 has two arcs into the layer {1, 2}; 4 is in the other seed's layer.
  const Graph graph =
      make_graph({7, {{0, 1}, {0, 2}, {1, 3}, {2, 3}, {1, 4}, {2, 4}, {4, 5}, {2, 6}}});
  const auto members = [&](int depth, int least_arcs) {
    const Matrix sets =
        first_sets({graph.skeleton, graph.skeleton}, std::vector{0, 5}, depth, least_arcs);
    std::vector<Vertex> found;
    for (Vertex v = 0; v < 7; ++v) {
      if (sets(v, 0) == 1) found.push_back(v);
    }
    return found;
  };
  CHECK(members(0, 1) == std::vector{1, 2});
  CHECK(members(1, 1) == std::vector{3, 6});
  CHECK(members(1, 2) == std::vector{3});
}

TEST_CASE("theta and varsigma are the shares of the first sets") {
  struct Case {
    Vertex n;
    double degree;
    int depth;
    int least_arcs;
  };
  for (const Case& c : {Case{1000, 200, 0, 1}, Case{10000, 30, 1, 1}, Case{10000, 8, 2, 1},
                        Case{10000, 140, 1, 3}}) {
    const Seeded pair(c.n, c.degree, 0.9, 0, 2);
    const SeedSets predicted = predict_first_sets({1.0 * c.n, c.degree / (c.n - 1), 0.9}, c.depth);
    CHECK(predicted.least_arcs == c.least_arcs);
    const auto grow = [&](const Graph& graph, Vertex seed) {
      return first_sets({graph.skeleton, graph.skeleton}, {&seed, 1}, c.depth, c.least_arcs);
    };
    double theta = 0;
    double varsigma = 0;
    const int trials = 200;
    for (Vertex u = 0; u < trials; ++u) {
      const Matrix gamma = grow(pair.input.a, u);
      theta += column_means(gamma)[0] / trials;
      varsigma +=
          products_under(pair.true_pairs, gamma, grow(pair.input.b, pair.truth[u]))(0, 0) / trials;
    }
    // Sizes vary as the seed's degree does, so the error is about 1 / sqrt(degree * trials). At
    // depth, the paper also ignores that variation and the vertices already explored.
    const double tolerance = 4 / std::sqrt(c.degree * trials) + (c.depth > 0 ? 0.02 : 0);
    CHECK(theta / predicted.theta == Approx(1).epsilon(tolerance));
    CHECK(varsigma / predicted.varsigma == Approx(1).epsilon(tolerance));
  }
}

TEST_CASE("M and P of (2.16) agree with Phi and Psi") {
  Seeded pair(2000, 400, 0.9, 8, 3);
  pair.settings.sets.counts = {60};
  pair.settings.sets.smoothing = GENERATE(0.0, 1.0);
  pair.settings.sets.orient = GENERATE(false, true);
  for (const Round& round : rounds_of(pair)) {
    const auto& [a, b] = round.sides;
    // An entry has the standard error 1 / sqrt(n) = 0.022.
    CHECK(rms_difference(mean_products(a.standard, a.standard), round.predicted.phi) < 0.035);
    CHECK(rms_difference(mean_products(b.standard, b.standard), round.predicted.phi) < 0.035);
    CHECK(rms_difference(products_under(pair.true_pairs, a.standard, b.standard),
                         round.predicted.psi) < 0.035);
  }
}

TEST_CASE("true seeds give the predicted signal, and the ten conditions are measured") {
  Seeded pair(2000, 400, 0.9, 8, 4);
  pair.settings.sets.counts = {100, 200};
  const Trace traced = trace(pair.problem, pair.settings, {}, pair.true_pairs);
  REQUIRE(traced.rounds.size() == 3);
  for (const RoundTrace& round : traced.rounds) {
    CHECK(round.measured.value_or(Signal{}).sets == Approx(round.predicted.sets).margin(0.03));
    CHECK(round.measured.value_or(Signal{}).degrees ==
          Approx(round.predicted.degrees).margin(0.04));
  }
  for (const Condition& condition : traced.conditions) {
    INFO(condition.numeral);
    CHECK(condition.cases > 0);
    CHECK(condition.measured / condition.predicted == Approx(1).epsilon(0.06));
    CHECK(condition.delta > 0.01);
    CHECK(condition.delta < 0.25);
  }
  const Trace blind = trace(pair.problem, pair.settings, {}, {});
  CHECK(std::ranges::count(blind.conditions, 0, &Condition::cases) == 4);
  CHECK(blind.rounds[2].gram_spectra == traced.rounds[2].gram_spectra);
}

TEST_CASE("false seeds give no signal") {
  const Seeded pair(1000, 200, 0.9, 0, 5);
  std::vector<Pair> wrong(8);
  for (Vertex u = 0; u < 8; ++u) wrong[u] = {u, pair.truth[u + 8]};
  for (const RoundTrace& round :
       trace(pair.problem, pair.settings, wrong, pair.true_pairs).rounds) {
    CHECK(round.predicted.sets > 0.3);
    CHECK(round.measured.value_or(round.predicted).sets == Approx(0).margin(0.045));
    CHECK(round.measured.value_or(round.predicted).degrees == Approx(0).margin(0.045));
    CHECK(round.share_right.value_or(1) < 0.008);
  }
}

TEST_CASE("the printed directions satisfy (2.17) to (2.19), and beta Lemma 2.2") {
  Seeded pair(1200, 400, 0.95, 96, 6);
  SetsSettings& s = pair.settings.sets;
  s.preset = "paper";
  s.threshold = 1;
  s.per_direction = 3;
  s.counts = {300};
  s.band = 1;
  const std::vector<Round> rounds = rounds_of(pair);
  REQUIRE(rounds.size() == 2);
  CHECK(rounds[0].eta.rows() == 32);
  const Round& last = rounds[1];
  CHECK(share_in_band(eigenvalues(last.predicted.phi), 1, 1) >= 0.75);
  for (const Round& round : rounds) {
    REQUIRE(round.eta.rows() > 1);
    CHECK(greatest_off_diagonal(round.eta, round.predicted.psi) < 1e-3);
    const Matrix variances =
        product(product(round.eta, round.predicted.phi), round.eta, {.transpose_right = true});
    for (int j = 0; j < round.eta.rows(); ++j) {
      CHECK(variances(j, j) == Approx(1).epsilon(1e-4));
      CHECK(round.signal[j] >= 0.5 * round.predicted.epsilon);
      CHECK(round.signal[j] <= 2 * round.predicted.epsilon);
    }
    for (const Side& side : round.sides) {
      CHECK(greatest_off_diagonal(round.eta, mean_products(side.standard, side.standard)) < 2e-3);
    }
  }
  for (int graph = 0; graph < 2; ++graph) {
    const Matrix echo = mean_products(last.sides[graph].combined, rounds[0].sides[graph].standard);
    CHECK(rms_difference(echo, Matrix(echo.rows(), echo.columns())) < 1e-4);
  }
}

TEST_CASE("beta is drawn again until Lemma 2.2 holds") {
  const Seeded pair(100, 30, 0.9, 2, 7);
  Parameters parameters = resolve(pair.problem, pair.settings, 2);
  parameters.resamples = 100;
  Random random(7, 7);
  int draws = 0;
  for (int trial = 0; trial < 10; ++trial) {
    Round round;
    draw_beta(parameters, std::vector(24, 0.5F), 8, random, round);
    CHECK(share_in_band(eigenvalues(round.predicted.phi), 1, 0.1) >= 0.75);
    CHECK(share_in_band(eigenvalues(round.predicted.psi), round.predicted.epsilon, 0.1) >= 0.75);
    draws += round.draws;
  }
  CHECK(draws > 10);
}
