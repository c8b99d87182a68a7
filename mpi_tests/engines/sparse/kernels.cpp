// The kernels and the cycle counts, against enumeration and plain versions.
#include "engines/sparse/kernels.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include "corrmatch/match.hpp"
#include "engines/sparse/affinity.hpp"
#include "graph/models.hpp"
#include "support/catch.hpp"
#include "support/matrices.hpp"

namespace corrmatch::sparse {
namespace {

using Block = std::vector<std::vector<double>>;

struct Sums {
  double log_sum = 0;
  Block cavities;
};

/// The sum over the matchings of the rows from `x` on that avoid `skipped_row` and `used` columns.
double enumerate(const Block& w, std::size_t x, std::size_t skipped_row, unsigned used) {
  if (x == w.size()) return 1;
  double sum = enumerate(w, x + 1, skipped_row, used);
  for (std::size_t y = 0; x != skipped_row && y < w[x].size(); ++y) {
    if ((used >> y & 1) == 0) sum += w[x][y] * enumerate(w, x + 1, skipped_row, used | 1U << y);
  }
  return sum;
}

Sums exact(const Block& w) {
  const double sum = enumerate(w, 0, w.size(), 0);
  Sums result{std::log(sum), w};
  for (std::size_t x = 0; x < w.size(); ++x) {
    for (std::size_t y = 0; y < w[x].size(); ++y) {
      result.cavities[x][y] = enumerate(w, 0, x, 1U << y) / sum;
    }
  }
  return result;
}

/// Two rounds of the Bethe approximation, as the kernel's comment states it.
Sums plain(const Block& w) {
  const std::size_t d = w.size();
  const std::size_t e = w[0].size();
  Block mu(d, std::vector<double>(e, 1));
  Block nu = mu;
  const auto row = [&](std::size_t x) {
    return std::inner_product(w[x].begin(), w[x].end(), nu[x].begin(), 1.0);
  };
  const auto column = [&](std::size_t y) {
    double sum = 1;
    for (std::size_t x = 0; x < d; ++x) sum += w[x][y] * mu[x][y];
    return sum;
  };
  const auto each = [&](const auto& use) {
    for (std::size_t i = 0; i < d * e; ++i) use(i / e, i % e);
  };
  for (int round = 0; round < 2; ++round) {
    each([&](auto x, auto y) { mu[x][y] = 1 / (row(x) - w[x][y] * nu[x][y]); });
    each([&](auto x, auto y) { nu[x][y] = 1 / (column(y) - w[x][y] * mu[x][y]); });
  }
  Sums result{0, w};
  each([&](auto x, auto y) {
    result.log_sum +=
        std::log(row(x)) / e + std::log(column(y)) / d - std::log1p(w[x][y] * mu[x][y] * nu[x][y]);
    result.cavities[x][y] = nu[x][y] / row(x);
  });
  return result;
}

/// Runs the kernel on a random block in each lane, and compares it with `expected`. Odd lanes have
/// a column of padding.
void compare(int d, int e, double scale, Sums (*expected)(const Block&), double tolerance) {
  Random random(d, e);
  const int width = lanes();
  const Group group{.offset = width, .degree = e};
  numeric::Matrix storage(d, (e + 1) * width);
  const auto entry = [&](int x, int y, int lane) -> float& {
    return storage(x, group.offset + y * width + lane);
  };
  std::vector<float*> rows(d);
  std::vector<Block> blocks(width, Block(d));
  for (int x = 0; x < d; ++x) {
    rows[x] = storage.row(x);
    for (int lane = 0; lane < width; ++lane) {
      for (int y = 0; y < std::max(1, e - lane % 2); ++y) {
        entry(x, y, lane) = static_cast<float>(scale * std::exp(random.normal()));
        blocks[lane][x].push_back(entry(x, y, lane));
      }
    }
  }
  std::vector<float> scratch(scratch_size(d, e));
  std::vector<float> log_sums(width);
  sum_matchings(rows, {&group, 1}, scratch.data(), log_sums.data());

  for (int lane = 0; lane < width; ++lane) {
    const Sums sums = expected(blocks[lane]);
    CAPTURE(d, e, scale, lane);
    CHECK(log_sums[lane] == Approx(sums.log_sum).epsilon(tolerance).margin(tolerance));
    double worst = 0;
    for (int x = 0; x < d; ++x) {
      for (int y = 0; y < std::ssize(blocks[lane][x]); ++y) {
        worst = std::max(worst, std::abs(entry(x, y, lane) / sums.cavities[x][y] - 1));
      }
    }
    CHECK(worst < tolerance);
  }
}

int count_paths(const Adjacency& graph, std::vector<Vertex>& path, int length) {
  if (std::ssize(path) == length) return graph.find(path.back(), path.front()) >= 0 ? 1 : 0;
  int count = 0;
  for (const Vertex next : graph.neighbours(path.back())) {
    if (std::find(path.begin(), path.end(), next) != path.end()) continue;
    path.push_back(next);
    count += count_paths(graph, path, length);
    path.pop_back();
  }
  return count;
}

TEST_CASE("the sum over matchings is exact on stars, and close when weights are small") {
  test::on_every_target([] {
    for (const int size : {1, 3, 9}) {
      compare(1, size, 30, exact, 0.005);
      compare(size, 1, 30, exact, 0.005);
    }
    compare(4, 5, 0.01, exact, 0.02);
  });
}

TEST_CASE("the sum over matchings agrees with its plain version") {
  test::on_every_target([] {
    for (int d = 2; d <= 8; ++d) {
      for (const double scale : {0.1, 3.0, 300.0}) compare(d, 10 - d, scale, plain, 0.005);
    }
    compare(60, 70, 5, plain, 0.005);  // The sum itself is beyond single precision.
  });
}

TEST_CASE("messages, gathers and exponentials follow their formulas") {
  test::on_every_target([] {
    const int width = lanes();
    const Group group{.offset = 0, .degree = 16 / width};
    std::vector<float> values(16);
    std::vector<std::int32_t> reversed(16);
    for (int i = 0; i < 16; ++i) {
      values[i] = 1 - 0.06F * i;
      reversed[i] = 15 - i;
    }
    std::vector<float> messages(16);
    std::vector<float> gathered(16);
    std::vector<float> weights = values;
    to_messages(values.data(), {&group, 1}, values.data(), 0.1F, 3, messages.data());
    gather(values.data(), reversed, 2, values.data(), gathered.data());
    CHECK(exponentiate(weights) == 1);
    for (int i = 0; i < 16; ++i) {
      const double belief = values[i % width];
      const double odds = 3 * values[i] * belief / std::max(1 - belief, 0.1);
      CHECK(messages[i] == Approx(odds / (1 + odds)).epsilon(0.001));
      CHECK(gathered[i] == Approx(2 * values[15 - i] * values[i]));
      CHECK(weights[i] == Approx(std::exp(values[i] - 1)));
    }
  });
}

TEST_CASE("cycle counts equal those of a search over paths") {
  const Adjacency graph = correlated_pair(24, 6, 1, 1).a.skeleton;
  for (const int length : {3, 4, 5}) {
    std::vector<float> expected;
    for (Vertex u = 0; u < graph.size(); ++u) {
      for (const Vertex v : graph.neighbours(u)) {
        std::vector<Vertex> path{u, v};
        expected.push_back(count_paths(graph, path, length));
      }
    }
    CHECK(cycle_counts(graph, length) == expected);
  }
}

TEST_CASE("an affinity has mean 1, and favours true partners") {
  const Instance instance = correlated_pair(300, 5, 0.8, 1);
  const Problem problem = make_problem({instance.a, instance.b});
  const Affinity affinity = degree_affinity(problem, 0.8);
  double log_ratio = 0;
  for (Vertex u = 0; u < 300; ++u) {
    double row = 0;
    double column = 0;
    for (Vertex v = 0; v < 300; ++v) {
      row += affinity(u, v) / 300;
      column += affinity(v, u) / 300;
    }
    CHECK(row == Approx(1).margin(0.02));
    CHECK(column == Approx(1).margin(0.02));
    const Vertex v = instance.truth[u];
    log_ratio += std::log(problem.swapped ? affinity(v, u) : affinity(u, v)) / 300;
  }
  // The mutual information of two normal variables.
  CHECK(log_ratio == Approx(-0.5 * std::log(1 - 0.8 * 0.8)).margin(0.15));
}

}  // namespace
}  // namespace corrmatch::sparse
