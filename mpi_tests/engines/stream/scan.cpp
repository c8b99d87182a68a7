// The kernels of `stream`, against their formulas.
#include "engines/stream/scan.hpp"

#include "graph/models.hpp"
#include "graph/random.hpp"
#include "support/catch.hpp"

using namespace corrmatch;
using namespace corrmatch::stream;

TEST_CASE("the scan computes its formula, for every row and column") {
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

TEST_CASE("a strip of rows turns into lines") {
  constexpr std::size_t count = 48;
  std::vector<std::uint8_t> rows(strip * count);
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<Line> lines(count);
  turn_into_lines(rows.data(), count, 32, lines.data());
  for (std::size_t i = 0; i < rows.size(); ++i)
    REQUIRE(lines[i % count].bytes[32 + i / count] == i % 256);
  CHECK(std::ranges::count(rows, 0) == std::ssize(rows));
}
