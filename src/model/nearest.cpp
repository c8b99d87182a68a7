// Each pass sorts the vertices by the signs of random projections of their attributes, and compares
// a row with the columns around its place in that order (Charikar, 2002). Small inputs compare all.
#include "model/nearest.hpp"

#include <array>
#include <bit>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "control/poll.hpp"
#include "graph/random.hpp"

namespace corrmatch {
namespace {

/// Comparisons that any input may take, and the least for each row.
constexpr double free_comparisons = 5e6;
constexpr std::size_t least_comparisons = 48;
constexpr std::size_t usual_window = 24;
constexpr std::size_t least_passes = 4;
constexpr std::size_t most_passes = 24;
constexpr std::size_t bits = 32;
/// Rows of one block of a pass, between two polls.
constexpr std::ptrdiff_t block = 1 << 16;
constexpr std::ptrdiff_t parallel_rows = 2048;

/// From the top: a hash of what must be equal, the signs, and the level.
struct Key {
  static constexpr int level_bits = 12;
  std::uint64_t order;
  Vertex position;
  friend bool operator<(Key x, Key y) {
    return x.order < y.order || (x.order == y.order && x.position < y.position);
  }
  std::uint64_t record() const { return order >> level_bits; }
};

std::ptrdiff_t count_of(const std::vector<Key>& sorted, std::uint64_t value, auto part) {
  return std::ranges::upper_bound(sorted, value, {}, part) -
         std::ranges::lower_bound(sorted, value, {}, part);
}

class Projection {
 public:
  Projection(const Columns& table, const Agreements& agreements, std::size_t pass, Random random)
      : table_(table), weights_(table.columns.size()), salt_(random.bits()) {
    std::vector<std::size_t> rare;
    std::size_t numbers = hashed_rows + table.scalars;
    for (std::size_t k = 0; k < weights_.size(); ++k) {
      const auto [equal, near, closeness, offset] = agreements.columns[k];
      const bool is_vector = k >= table.scalars;
      // A column weighs as its signal does against its noise.
      const float agreement = std::min(equal + near * (is_vector ? 1 : closeness), 0.95F);
      weights_[k] = agreement / (1 - agreement) * (is_vector ? vector_weight : 1);
      if (is_vector) numbers += table.vectors[k - table.scalars].width;
      if (equal > 0.1F && table.columns[k].distinct > many_values) rare.push_back(k);
    }
    if (!rare.empty() && pass % 2 == 0) leader_ = rare[pass / 2 % rare.size()];
    directions_.resize(numbers * bits);
    for (float& x : directions_) x = static_cast<float>(random.normal());
  }

  std::uint64_t key(Vertex place, float level) const {
    std::array<float, bits> sums{};
    const auto add = [&](std::size_t row, float weight) {
      for (std::size_t bit = 0; bit < bits; ++bit)
        sums[bit] += weight * directions_[row * bits + bit];
    };
    for (std::size_t k = 0; k < table_.scalars; ++k) {
      const float value = table_.value(place, k);
      if (std::isnan(value) || weights_[k] == 0) continue;
      if (table_.columns[k].kind == Column::number) {
        add(hashed_rows + k, weights_[k] * value);
      } else {
        const std::uint64_t hash = hashed(place, k);
        for (int part = 0; part < 4; ++part) add((hash >> 8 * part) % hashed_rows, weights_[k] / 2);
      }
    }
    const float* direction = directions_.data() + (hashed_rows + table_.scalars) * bits;
    for (std::size_t k = 0; k < table_.vectors.size(); ++k) {
      const Vectors& vectors = table_.vectors[k];
      const float weight = weights_[table_.scalars + k];
      for (std::size_t bit = 0; bit < bits; ++bit, direction += vectors.width) {
        if (weight > 0 && !std::isnan(*vectors.of(place)))
          sums[bit] += weight * dot(direction, vectors.of(place), vectors.width);
      }
    }
    std::uint64_t key = table_.constraint ? scramble(table_.constraint->group(place)) : 0;
    if (leader_) key += hashed(place, *leader_);
    for (const float sum : sums) key = key << 1 | (sum > 0 ? 1 : 0);
    constexpr float middle = 1 << (Key::level_bits - 1);
    return key << Key::level_bits | static_cast<std::uint64_t>(std::clamp(
                                        middle + middle / 8 * level, 0.0F, 2 * middle - 1));
  }

 private:
  static constexpr std::size_t hashed_rows = 256;
  static constexpr float vector_weight = 4;
  /// A column with more values narrows the search on its own, and leads the order in some passes.
  static constexpr Vertex many_values = 200;

  std::uint64_t hashed(Vertex place, std::size_t k) const {
    return scramble(salt_ + (k << 32 | std::bit_cast<std::uint32_t>(table_.value(place, k))));
  }

  const Columns& table_;
  std::vector<float> weights_;
  std::uint64_t salt_;
  std::optional<std::size_t> leader_;
  std::vector<float> directions_;
};

class Index {
 public:
  Index(const Columns& table, const Agreements& agreements, std::span<const float> levels,
        std::span<const Vertex> rows, std::span<const Vertex> columns)
      : table_(table),
        compare_(table, agreements),
        levels_(levels),
        rows_(rows),
        columns_(columns) {
    constexpr std::size_t few_rows = 50'000;
    found_.width = rows.size() <= few_rows ? 8 : 4;
    found_.partners.assign(rows.size() * found_.width, no_vertex);
    found_.others.resize(rows.size());
    merits_.resize(found_.partners.size());
  }

  void pass(const Projection& projection, std::ptrdiff_t window) {
    const std::vector<Key> rows = sorted(projection, rows_, 0);
    const std::vector<Key> columns = sorted(projection, columns_, table_.size_a);
    const std::ptrdiff_t size = std::ssize(rows);
    for (std::ptrdiff_t from = 0; from < size && !hurried(); from += block) {
#pragma omp parallel for schedule(static) if (size * window > parallel_rows * 100)
      for (std::ptrdiff_t i = from; i < std::min(from + block, size); ++i) {
        const std::ptrdiff_t middle =
            std::lower_bound(columns.begin(), columns.end(), Key{rows[i].order, 0}) -
            columns.begin();
        // Rows with one key spread over the columns that have it.
        const std::ptrdiff_t equal =
            is_tied(columns, middle, window) ? count_equal(columns, middle) : 0;
        const auto shift = static_cast<std::ptrdiff_t>(scramble(rows[i].position) % (equal + 1));
        const std::ptrdiff_t first = std::clamp<std::ptrdiff_t>(middle + shift - window / 2, 0,
                                                                std::ssize(columns) - window);
        compare(rows[i], columns, first, window);
      }
    }
  }

  Nearest result() && { return std::move(found_); }

 private:
  static bool is_tied(const std::vector<Key>& keys, std::ptrdiff_t at, std::ptrdiff_t window) {
    return at + window / 2 < std::ssize(keys) && keys[at].order == keys[at + window / 2].order;
  }
  static std::ptrdiff_t count_equal(const std::vector<Key>& keys, std::ptrdiff_t at) {
    return count_of(keys, keys[at].order, &Key::order);
  }

  std::vector<Key> sorted(const Projection& projection, std::span<const Vertex> vertices,
                          Vertex first) const {
    const auto size = static_cast<Vertex>(vertices.size());
    std::vector<Key> keys(size);
    poll();
#pragma omp parallel for schedule(static) if (size > parallel_rows)
    for (Vertex i = 0; i < size; ++i)
      keys[i] = {projection.key(first + vertices[i], levels_[first + vertices[i]]), i};
    boost::sort::pdqsort_branchless(keys.begin(), keys.end());
    return keys;
  }

  void compare(Key row, const std::vector<Key>& columns, std::ptrdiff_t first,
               std::ptrdiff_t window) {
    const Vertex u = rows_[row.position];
    const std::span partners(found_.partners.data() + row.position * found_.width, found_.width);
    const std::span merits(merits_.data() + row.position * found_.width, found_.width);
    double best = 0;
    double others = 0;
    for (const Key column : std::span(columns).subspan(first, window)) {
      const Vertex v = columns_[column.position];
      if (table_.constraint && !table_.constraint->allows(u, v)) continue;
      const double ratio = compare_(u, table_.size_a + v);
      others += std::min(ratio, best);
      best = std::max(ratio, best);
      const float apart = levels_[u] - levels_[table_.size_a + v];
      const double lot =
          1e-4 * static_cast<double>(scramble(std::uint64_t{1} * u << 32 | v) % 1024) / 1024;
      const double merit = ratio / (1 + apart * apart + lot);
      if (ratio <= 1.001 || merit <= merits.back() || std::ranges::count(partners, v) > 0) continue;
      std::size_t k = found_.width - 1;
      for (; k > 0 && merits[k - 1] < merit; --k) {
        merits[k] = merits[k - 1];
        partners[k] = partners[k - 1];
      }
      merits[k] = merit;
      partners[k] = v;
    }
    // More columns may have the row's very record than the window holds.
    if (columns[first].record() == row.record() ||
        columns[first + window - 1].record() == row.record()) {
      const auto same = count_of(columns, row.record(), &Key::record);
      others *= std::max(static_cast<double>(same) / static_cast<double>(window), 1.0);
    }
    found_.others[row.position] = std::max(found_.others[row.position], others);
  }

  const Columns& table_;
  Comparer compare_;
  std::span<const float> levels_;
  std::span<const Vertex> rows_;
  std::span<const Vertex> columns_;
  Nearest found_;
  std::vector<double> merits_;  ///< Of `found_.partners`.
};

}  // namespace

Nearest find_nearest(const Columns& table, const Agreements& agreements,
                     std::span<const float> levels, std::span<const Vertex> rows,
                     std::span<const Vertex> columns, std::uint64_t seed) {
  Index index(table, agreements, levels, rows, columns);
  if (rows.empty() || columns.empty() || !agreements.any_used()) return std::move(index).result();
  const auto each =
      std::max(static_cast<std::size_t>(free_comparisons) / rows.size(), least_comparisons);
  const std::size_t passes =
      each >= columns.size() ? 1 : std::clamp(each / usual_window, least_passes, most_passes);
  for (std::size_t pass = 0; pass < passes && !hurried(); ++pass) {
    index.pass(Projection(table, agreements, pass, Random(seed, pass)),
               static_cast<std::ptrdiff_t>(std::min(each / passes, columns.size())));
  }
  return std::move(index).result();
}

}  // namespace corrmatch
