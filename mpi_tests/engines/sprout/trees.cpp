// The tree route's parts, against closed forms and plain versions.
#include <cmath>

#include "control/poll.hpp"
#include "engines/sprout/growth.hpp"
#include "support/catch.hpp"
#include "support/instances.hpp"

namespace corrmatch::test {
namespace {

using sprout::Block;

/// The sum over partial matchings of the rows from `row` on, by enumeration.
double enumerate(const Block& weights, int row = 0, unsigned taken = 0) {
  if (row == weights.rows) return 1;
  double sum = enumerate(weights, row + 1, taken);
  for (int j = 0; j < weights.columns; ++j) {
    if ((taken >> j & 1) != 0 || weights.row(row)[j] == 0) continue;
    sum += weights.row(row)[j] * enumerate(weights, row + 1, taken | 1U << j);
  }
  return sum;
}

double poisson(double mean, int count) {
  return std::exp(count * std::log(mean) - mean - std::lgamma(count + 1));
}

}  // namespace

TEST_CASE("the Bethe sum is exact when the weights form a tree") {
  Random random(1, 0);
  std::vector<float> memory;
  const Block weights = sprout::block_in(memory, 5, 11);
  for (int j = 0; j < weights.columns; ++j) weights.row(j % 5)[j] = 5 * random.uniform();
  for (int i = 1; i < weights.rows; ++i) weights.row(i)[i - 1] = 5 * random.uniform();
  sprout::Bethe bethe;
  const double all = enumerate(weights);
  CHECK(std::abs(bethe.log_sum(weights, 0.3F, 12) - std::log(all)) < 1e-4);
  const double odds = bethe.odds().row(4)[9];
  weights.row(4)[9] = 0;
  CHECK(std::abs(odds / (all / enumerate(weights) - 1) - 1) < 1e-3);
}

TEST_CASE("the Bethe sum is a close lower bound on full matrices, and 1 on empty ones") {
  Random random(2, 0);
  sprout::Bethe bethe;
  for (const int rows : {0, 1, 3, 6}) {
    for (const int columns : {0, 2, 8, 9}) {
      std::vector<float> memory;
      const Block weights = sprout::block_in(memory, rows, columns);
      for (int i = 0; i < rows; ++i) {
        for (int j = 0; j < columns; ++j) weights.row(i)[j] = std::exp(random.normal());
      }
      const double missing = std::log(enumerate(weights)) - bethe.log_sum(weights, 0.3F, 8);
      CHECK(missing > -1e-3);
      CHECK(missing < (std::min(rows, columns) < 2 ? 1e-3 : 0.3));
    }
  }
}

TEST_CASE("count ratios are those of the bivariate Poisson law") {
  const Instance instance = correlated_pair(100'000, 6, 0.8, 3);
  const sprout::TreeModel model(instance.a.skeleton, instance.b.skeleton, 0.75);
  for (int d = 2; d < 11; ++d) {
    for (int e = 2; e < 11; ++e) {
      double joint = 0;
      for (int c = 0; c <= std::min(d, e); ++c) {
        joint += poisson(4.5, c) * poisson(1.5, d - c) * poisson(1.5, e - c);
      }
      CHECK(std::abs(model.count_ratios(d)[e] * poisson(6, d) * poisson(6, e) / joint - 1) < 0.06);
    }
  }
}

TEST_CASE("shallow ratios are ratios of normal densities, and average 1 over false pairs") {
  const Instance instance = correlated_pair(20'000, GENERATE(8, 60), 0.8, 4);
  const sprout::TreeModel model(instance.a.skeleton, instance.b.skeleton, 0.75);
  sprout::LeafRatios leaves(model);
  sprout::Summaries in_a;
  sprout::Summaries in_b;
  for (Vertex u = 0; u < 1003; ++u) {
    leaves.summarise(model.a(), u, no_vertex, in_a);
    leaves.summarise(model.b(), u, no_vertex, in_b);
  }
  std::vector<float> memory;
  const Block ratios = sprout::block_in(memory, 1003, 1003);
  leaves.fill(in_a, 0, in_b, 1, 1e9F, ratios);
  CHECK(std::abs(std::accumulate(memory.begin(), memory.end(), 0.0) / (1003 * 1003) - 1) < 0.04);
  for (int i = 0; i < 1003; i += 17) {
    const int j = 1002 - i;
    double plain = model.count_ratios(in_a.children[i])[in_b.children[j]];
    for (int k = 0; k < sprout::moment_count; ++k) {
      const double r = std::pow(model.rho(), k + 2);
      const double f = in_a.moments[i * sprout::moment_count + k] / std::sqrt(r / (1 - r * r));
      const double g = in_b.moments[j * sprout::moment_count + k] / std::sqrt(r / (1 - r * r));
      plain *=
          std::exp(g * g / 2 - std::pow(g - r * f, 2) / (2 * (1 - r * r))) / std::sqrt(1 - r * r);
    }
    CHECK(std::abs(ratios.row(i)[j] / plain - 1) < 1e-4);
  }
}

TEST_CASE("with tree features, true guesses sprout below the reach of degrees") {
  const Task task(correlated_pair(5000, 16, 0.71, 7));
  sprout::Growth deep(task.problem, 0.7, pair_features(task.problem));
  const auto guesses = deep.guesses(300);
  std::vector<Pair> true_ones;
  std::ranges::copy_if(guesses, std::back_inserter(true_ones),
                       [&](Pair pair) { return task.truth[pair.a] == pair.b; });
  CHECK(share_right(deep.from_any(true_ones), task.truth) > 0.95);
}

TEST_CASE("guesses are distinct, keep their order as the list grows, and hold true pairs") {
  const Task task(correlated_pair(30'000, 10, 0.85, 5));
  sprout::Growth route(task.problem, 0.76);
  const auto first = route.guesses(100);
  const std::vector<Pair> early(first.begin(), first.end());
  const auto all = route.guesses(400);
  REQUIRE(all.size() == 400);
  CHECK(std::equal(early.begin(), early.end(), all.begin()));
  for (const Pair pair : all) REQUIRE(std::ranges::count(all, pair) == 1);
  CHECK(std::ranges::count_if(early, [&](Pair pair) { return task.truth[pair.a] == pair.b; }) >= 3);
}

TEST_CASE("guesses in unrelated graphs die after a few steps") {
  const Task task(correlated_pair(20'000, GENERATE(3, 10, 40), 0, 6));
  sprout::Growth route(task.problem, 0.76);
  const auto roots = route.guesses(100);
  int steps = 0;
  const Polling counting([&] { return ++steps, false; });
  for (const Pair root : roots) CHECK(route.from_guess({&root, 1}).empty());
  CHECK(steps < 100 * 20);
}

}  // namespace corrmatch::test
