#include "engines/dense/extensions.hpp"

#include <algorithm>
#include <array>
#include <functional>

namespace corrmatch::dense {

std::vector<double> likeliest_pairs(const numeric::Matrix& beliefs, std::span<const Pair> seeds,
                                    std::size_t count) {
  std::vector<bool> seeded(beliefs.rows());
  for (const Pair seed : seeds) seeded[seed.a] = true;
  std::vector<std::pair<float, std::int64_t>> best;
  const auto keep_best = [&] {
    const auto end = best.begin() + static_cast<std::ptrdiff_t>(std::min(count, best.size()));
    std::partial_sort(best.begin(), end, best.end(), std::greater());
    best.erase(end, best.end());
  };
  // Less than this is far below chance, as the columns of the seeds are.
  float least = 0.01F / static_cast<float>(beliefs.columns());
  for (int i = 0; i < beliefs.rows(); ++i) {
    const float* row = beliefs.row(i);
    int above = 0;
    for (int j = 0; j < beliefs.columns(); ++j) above += static_cast<int>(row[j] > least);
    if (above == 0 || seeded[i]) continue;
    for (int j = 0; j < beliefs.columns(); ++j) {
      if (row[j] > least) best.emplace_back(row[j], std::int64_t{i} * beliefs.columns() + j);
    }
    if (best.size() < 2 * count) continue;
    keep_best();
    least = best.back().first;
  }
  keep_best();
  std::vector<double> note;
  for (const auto& [belief, position] : best)
    note.insert(note.end(), {static_cast<double>(position), belief});
  return note;
}

Frontier::Ranking extensions(const Problem& problem, std::span<const double> note,
                             std::size_t length) {
  // By the length of a sequence, how much likelier its true extension is to succeed for each step
  // of work. A second pair about doubles the chance in two thirds of the steps. A fourth seldom
  // succeeds where three have failed.
  constexpr std::array<double, 5> gains{1, 2.5, 1.5, 0.7, 0.3};
  const double gain = gains[std::min(length, gains.size() - 1)];
  const std::int64_t columns = problem.b.size();
  Frontier::Ranking ranking;
  for (std::size_t k = 0; k + 1 < note.size(); k += 2) {
    if (!(note[k] >= 0 && note[k] < static_cast<double>(columns * problem.a.size()))) continue;
    const auto position = static_cast<std::int64_t>(note[k]);
    ranking.push_back({static_cast<Vertex>(position / columns),
                       static_cast<Vertex>(position % columns), gain * note[k + 1]});
  }
  return ranking;
}

}  // namespace corrmatch::dense
