// The tuned kernels against plain ones, on every instruction set that this processor has.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "graph/models.hpp"
#include "graph/random.hpp"
#include "numeric/assignment.hpp"
#include "numeric/product.hpp"
#include "numeric/sinkhorn.hpp"
#include "numeric/sparse_product.hpp"
#include "support/catch.hpp"
#include "support/matrices.hpp"

using namespace corrmatch;
using namespace corrmatch::test;
using numeric::Matrix;

namespace {

constexpr float forbidden = -std::numeric_limits<float>::infinity();

double total(const Matrix& scores, const std::vector<int>& columns) {
  double sum = 0;
  for (int i = 0; i < scores.rows(); ++i) sum += scores(i, columns[i]);
  return sum;
}

double brute_force(const Matrix& scores) {
  std::vector<int> columns(scores.columns());
  std::iota(columns.begin(), columns.end(), 0);
  double best = forbidden;
  do {
    best = std::max(best, total(scores, columns));
  } while (std::next_permutation(columns.begin(), columns.end()));
  return best;
}

}  // namespace

TEST_CASE("assignment equals brute force, with ties, last bits and forbidden pairs") {
  on_every_target([] {
    for (int trial = 0; trial < 400; ++trial) {
      Random random(trial, 0);
      const int columns = 1 + random.below(7);
      Matrix scores = random_matrix(1 + random.below(columns), columns, trial);
      for (int i = 0; i < scores.rows(); ++i) {
        for (int j = 0; j < columns; ++j) {
          if (trial % 4 == 1) scores(i, j) = std::round(scores(i, j));
          if (trial % 4 == 2) scores(i, j) = 1 + 0x1p-23F * static_cast<float>(random.below(3));
          if (trial % 4 == 3 && random.chance(0.4)) scores(i, j) = forbidden;
        }
      }
      const double best = brute_force(scores);
      if (best == forbidden) {
        CHECK_THROWS_AS(numeric::assign(scores), std::invalid_argument);
        continue;
      }
      auto found = numeric::assign(scores);
      CHECK(total(scores, found) == Approx(best).epsilon(1e-12));
      std::sort(found.begin(), found.end());
      CHECK(std::adjacent_find(found.begin(), found.end()) == found.end());
    }
  });
}

TEST_CASE("assignment has the closed forms") {
  Matrix costs(2, 3);
  costs(0, 0) = costs(1, 1) = forbidden;
  costs(0, 1) = -11;
  costs(0, 2) = costs(1, 0) = -8;
  costs(1, 2) = -7;
  CHECK(total(costs, numeric::assign(costs)) == -16);
  costs(0, 0) = std::nanf("");
  CHECK_THROWS_AS(numeric::assign(costs), std::invalid_argument);

  Matrix scores(300, 300);
  scores.fill(2);
  CHECK(total(scores, numeric::assign(scores)) == 600);
  for (int i = 0; i < 300; ++i) {
    for (int j = 0; j < 300; ++j) scores(i, j) = static_cast<float>(i * j);
  }
  const auto rearranged = numeric::assign(scores);
  CHECK(std::is_sorted(rearranged.begin(), rearranged.end()));
}

TEST_CASE("dense and sparse products equal the plain product") {
  const Adjacency graph = correlated_pair(150, 9, 0.9, 1).a.skeleton;
  Matrix dense(150, 150);
  for (Vertex u = 0; u < 150; ++u) {
    for (const Vertex x : graph.neighbours(u)) dense(u, x) = 1;
  }
  for (const int columns : {1, 17, 203}) {
    const Matrix right = random_matrix(150, columns, 2);
    const Matrix expected = plain_product(dense, right);
    Matrix out(150, columns);
    Matrix turned(columns, 150);
    numeric::transpose(right, turned);
    numeric::multiply(dense, turned, out, {.transpose_right = true});
    CHECK(greatest_difference(out, expected) < 1e-4);
    on_every_target([&] {
      out = expected;
      numeric::multiply(graph, right, out, 3, -2);
      CHECK(greatest_difference(out, expected) < 1e-4);
    });
  }
}

TEST_CASE("Sinkhorn scaling has unit margins and keeps the field's odds ratios") {
  on_every_target([] {
    for (const int columns : {131, 160}) {
      const Matrix field = random_matrix(131, columns, 3);
      Matrix beliefs(131, columns);
      numeric::Sinkhorn sinkhorn(131, columns);
      for (int call = 0; call < 4; ++call) sinkhorn.scale(field, beliefs, 10);
      for (int i = 1; i < 131; ++i) {
        CHECK(std::reduce(beliefs.row(i), beliefs.row(i + 1)) == Approx(1).margin(1e-4));
        const double ratio = beliefs(i, i) * beliefs(0, 0) / (beliefs(i, 0) * beliefs(0, i));
        CHECK(std::log(ratio) ==
              Approx(field(i, i) + field(0, 0) - field(i, 0) - field(0, i)).margin(1e-3));
      }
      for (int j = 0; j < columns; ++j) {
        double sum = 0;
        for (int i = 0; i < 131; ++i) sum += beliefs(i, j);
        CHECK(sum < 1.001);
      }
    }
  });
}
