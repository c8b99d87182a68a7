// Matches a random dense matrix to a sparse copy in another order. Fails unless all rows are right.
#include <corrmatch/corrmatch.hpp>
#include <corrmatch/eigen.hpp>
#include <iostream>
#include <random>

int main() {
  constexpr int n = 200;
  const auto partner = [](int u) { return u * 7 % n; };
  std::mt19937 random(1);
  Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(n, n);
  Eigen::SparseMatrix<float> sparse(n, n);
  for (int u = 0; u < n; ++u) {
    for (int v = 0; v < u; ++v) {
      if (random() % 10 != 0) continue;
      dense(u, v) = dense(v, u) = 1;
      sparse.insert(partner(u), partner(v)) = 1;
      sparse.insert(partner(v), partner(u)) = 1;
    }
  }

  const corrmatch::Input input{corrmatch::make_graph(dense), corrmatch::make_graph(sparse)};
  const corrmatch::Result result = corrmatch::match(input);

  int right = 0;
  for (const corrmatch::ScoredPair& row : result.rows) right += row.b == partner(row.a);
  std::cout << right << " of " << n << " right\n";
  return right == n ? 0 : 1;
}
