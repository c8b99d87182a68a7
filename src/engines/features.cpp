#include "engines/features.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/features.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace corrmatch::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Adds up the rows of `table` that are listed. `width` is a multiple of 32.
void add_listed_rows(const std::int8_t* table, std::size_t width, std::span<const Vertex> rows,
                     std::int32_t* sums) {
  const hn::CappedTag<std::int32_t, 16> d;
  const hn::Rebind<std::int8_t, decltype(d)> bytes;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  for (const Vertex row : rows) {
    for (std::size_t j = 0; j < width; j += 64) __builtin_prefetch(table + row * width + j);
  }
  for (std::size_t j = 0; j < width; j += 2 * lanes) {
    auto low = hn::Zero(d);
    auto high = hn::Zero(d);
    for (const Vertex row : rows) {
      const std::int8_t* entries = table + row * width + j;
      low = hn::Add(low, hn::PromoteTo(d, hn::LoadU(bytes, entries)));
      high = hn::Add(high, hn::PromoteTo(d, hn::LoadU(bytes, entries + lanes)));
    }
    hn::StoreU(low, d, sums + j);
    hn::StoreU(high, d, sums + j + lanes);
  }
}

void round_to_bytes(const float* values, std::size_t count, std::int8_t* out) {
#pragma omp simd
  for (std::size_t k = 0; k < count; ++k) {
    const int rounded = static_cast<int>(values[k] + 1024.5F) - 1024;
    out[k] = static_cast<std::int8_t>(std::clamp(rounded, -127, 127));
  }
}

/// out = scale · (values − share · parts).
void subtract_bytes(const std::int8_t* values, const std::int8_t* parts, float share, float scale,
                    std::span<float> out) {
#pragma omp simd
  for (std::size_t k = 0; k < out.size(); ++k)
    out[k] = scale * (static_cast<float>(values[k]) - share * static_cast<float>(parts[k]));
}

}  // namespace corrmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include <algorithm>
#include <cmath>
#include <numeric>

#include "control/poll.hpp"
#include "control/team.hpp"
#include "graph/rows.hpp"
#include "numeric/product.hpp"
#include "numeric/steps.hpp"

namespace corrmatch {

HWY_EXPORT(add_listed_rows);
HWY_EXPORT(round_to_bytes);
HWY_EXPORT(subtract_bytes);

namespace {

using numeric::Matrix;

/// The value of 1 in a byte. Rounding then adds a variance of 0.0006.
constexpr float unit = 12;
/// Products of Hermite polynomials have heavy tails, and are bent to stay below this.
constexpr float clip = 6;
/// Rows that are worked on together. Sums over them are rounded before they are added up.
constexpr int block_rows = 256;
/// A feature that keeps less of its variance beside the earlier ones is dropped.
constexpr double least_novelty = 0.02;

/// A tree, as the numbers of the trees that are its branches. They do not rise.
using Branches = std::vector<int>;

struct Trees {
  std::vector<Branches> branches;
  std::vector<int> sizes;

  explicit Trees(int largest) {
    for (int size = 1; size <= largest; ++size)
      extend({}, size - 1, static_cast<int>(sizes.size()), size);
  }

  /// Adds the trees that have more branches, of `left` vertices in all, from the first `choices`.
  void extend(const Branches& so_far, int left, int choices, int size) {
    if (left == 0) {
      branches.push_back(so_far);
      sizes.push_back(size);
    }
    for (int tree = choices - 1; tree >= 0 && left > 0; --tree) {
      if (sizes[tree] > left) continue;
      Branches more = so_far;
      more.push_back(tree);
      extend(more, left - sizes[tree], tree + 1, size);
    }
  }
};

/// From the products of some new columns with a constant, the `known` − 1 orthonormal ones and
/// themselves, the combinations that are orthonormal too. It is Gram and Schmidt's, so it treats
/// both graphs alike.
Matrix whitening(const std::vector<std::int64_t>& products, double scale, int known, int fresh) {
  const int all = known + fresh;
  const auto product = [&](int i, int j) {
    return scale * static_cast<double>(products[i * all + j]);
  };
  std::vector<std::vector<double>> lower(fresh, std::vector<double>(all));  // Cholesky's factor.
  std::vector<std::vector<double>> inverse = lower;
  Matrix combinations(fresh, all);
  for (int i = 0; i < fresh; ++i) {
    for (int j = 0; j < known; ++j) inverse[i][j] = -(lower[i][j] = product(i, j));
    inverse[i][known + i] = 1;
    for (int j = 0; j <= i; ++j) {
      const double rest = product(i, known + j) -
                          std::inner_product(&lower[i][0], &lower[i][known + j], &lower[j][0], 0.0);
      if (j == i) {
        const double variance = product(i, known + i) - lower[i][0] * lower[i][0];
        const bool novel = rest > std::max(least_novelty * variance, 1e-3);
        lower[i][known + i] = novel ? std::sqrt(rest) : std::numeric_limits<double>::infinity();
        continue;
      }
      const double along = lower[i][known + j] = rest / lower[j][known + j];
      for (int k = 0; k <= known + j; ++k) inverse[i][k] -= along * inverse[j][k];
    }
    for (int k = 0; k < all; ++k)
      combinations(i, k) = static_cast<float>(inverse[i][k] /= lower[i][known + i]);
  }
  return combinations;
}

}  // namespace

/// Makes the features of the trees of one size, `first` to `last`, from the smaller ones.
class TreeFeatures::Builder {
 public:
  Builder(TreeFeatures& features, const Trees& trees, int first, int last)
      : out_(features),
        trees_(trees),
        first_(first),
        fresh_(last - first),
        width_(static_cast<std::size_t>(fresh_ + 31) / 32 * 32),
        rows_(team::share(features.graph_.size(), block_rows)),
        root_(std::sqrt(features.mean_degree_)) {}

  void run() {
    const Vertex size = out_.graph_.size();
    std::vector<std::int8_t> mine((rows_.last - rows_.first) * width_);
    in_my_blocks([&](Vertex begin, int rows) {
      multiply_branches(begin, rows, mine.data() + (begin - rows_.first) * width_);
    });
    products_ = team::pool(std::move(mine));

    sums_.resize((rows_.last - rows_.first) * width_);
    const int all = 1 + first_ + fresh_;
    std::vector<std::int64_t> moments(static_cast<std::size_t>(fresh_) * all);
    in_my_blocks([&](Vertex begin, int rows) {
      sum_neighbours(begin, rows);
      const Matrix columns = columns_of(begin, rows, false);
      Matrix fresh(rows, fresh_);
      for (int i = 0; i < rows; ++i) std::copy_n(columns.row(i) + 1 + first_, fresh_, fresh.row(i));
      Matrix block(fresh_, all);
      numeric::multiply(fresh, columns, block, {.transpose_left = true});
#pragma omp critical(tree_features)
      for (int i = 0; i < fresh_; ++i) {
        for (int j = 0; j < all; ++j)
          moments[i * all + j] += static_cast<std::int64_t>(block(i, j));
      }
    });
    team::add(moments);

    const Matrix combinations = whitening(moments, 1.0 / (unit * unit) / size, 1 + first_, fresh_);
    combine(combinations, false, out_.values_);
    combine(combinations, true, out_.parts_);
  }

 private:
  void in_my_blocks(const auto& work) const {
    numeric::in_steps(rows_.first, rows_.last, block_rows,
                      [&](std::int64_t begin, std::int64_t end) {
                        work(static_cast<Vertex>(begin), static_cast<int>(end - begin));
                      });
  }

  std::size_t at(Vertex u) const { return static_cast<std::size_t>(u) * out_.count(); }

  /// For each vertex and new tree, the product that the vertex offers to its neighbours.
  void multiply_branches(Vertex begin, int rows, std::int8_t* products) const {
    Matrix features(rows, first_ + 1);
    Matrix by_tree(first_ + 1, rows);
    for (int i = 0; i < rows; ++i) {
      for (int k = 0; k < first_; ++k) features(i, k) = out_.values_[at(begin + i) + k] / unit;
    }
    numeric::transpose(features, by_tree);
    Matrix made(fresh_, rows);
    made.fill(1);
    std::vector<float> previous(rows);
    for (int k = 0; k < fresh_; ++k) {
      const Branches& branches = trees_.branches[first_ + k];
      float* product = made.row(k);
      for (std::size_t b = 0, copies = 0; b < branches.size(); ++b) {
        copies = b > 0 && branches[b] == branches[b - 1] ? copies + 1 : 0;
        const float* x = by_tree.row(branches[b]);
        const float back = std::sqrt(static_cast<float>(copies));
        const float norm = 1 / std::sqrt(static_cast<float>(copies + 1));
#pragma omp simd
        for (int i = 0; i < rows; ++i) {  // The recurrence of the orthonormal Hermite polynomials.
          const float next = norm * (x[i] * product[i] - back * previous[i]);
          previous[i] = product[i];
          product[i] = next;
        }
      }
      const float bend = branches.size() > 1 ? 1 / (clip * clip) : 0;
#pragma omp simd
      for (int i = 0; i < rows; ++i)
        product[i] *= unit / std::sqrt(1 + bend * product[i] * product[i]);
    }
    Matrix by_row(rows, fresh_);
    numeric::transpose(made, by_row);
    for (int i = 0; i < rows; ++i)
      HWY_DYNAMIC_DISPATCH(round_to_bytes)(by_row.row(i), fresh_, products + i * width_);
  }

  /// A tree with one branch passes on a neighbour's feature, of which the vertex's own part is an
  /// echo.
  void sum_neighbours(Vertex begin, int rows) {
    std::vector<std::int32_t> sums(width_);
    for (Vertex u = begin; u < begin + rows; ++u) {
      const auto around = out_.graph_.neighbours(u);
      HWY_DYNAMIC_DISPATCH(add_listed_rows)(products_.data(), width_, around, sums.data());
      float* row = sums_.data() + (u - rows_.first) * width_;
      const auto degree = static_cast<float>(around.size());
      for (int k = 0; k < fresh_; ++k) row[k] = static_cast<float>(sums[k]) / root_;
      if (first_ == 0) row[0] -= unit * root_;
      for (int k = 0; k < fresh_ && trees_.branches[first_ + k].size() == 1; ++k)
        row[k] -= degree / out_.mean_degree_ * out_.parts_[at(u) + trees_.branches[first_ + k][0]];
    }
  }

  /// A constant, the earlier features and the new sums; or what each vertex adds to those.
  Matrix columns_of(Vertex begin, int rows, bool parts) const {
    Matrix columns(rows, 1 + first_ + fresh_);
    for (int i = 0; i < rows; ++i) {
      const Vertex u = begin + i;
      columns(i, 0) = parts ? 0 : unit;
      float* fresh = std::copy_n((parts ? out_.parts_ : out_.values_).data() + at(u), first_,
                                 columns.row(i) + 1);
      if (parts) {
        std::copy_n(products_.data() + u * width_, fresh_, fresh);
      } else {
        std::copy_n(sums_.data() + (u - rows_.first) * width_, fresh_, fresh);
      }
    }
    return columns;
  }

  void combine(const Matrix& combinations, bool parts, std::vector<std::int8_t>& table) const {
    std::vector<std::int8_t> mine((rows_.last - rows_.first) * fresh_);
    in_my_blocks([&](Vertex begin, int rows) {
      Matrix made(rows, fresh_);
      numeric::multiply(columns_of(begin, rows, parts), combinations, made,
                        {.transpose_right = true});
      for (int i = 0; i < rows; ++i) {
        HWY_DYNAMIC_DISPATCH(round_to_bytes)
        (made.row(i), fresh_, mine.data() + (begin + i - rows_.first) * fresh_);
      }
    });
    const auto all = team::pool(std::move(mine));
    for (Vertex u = 0; u < out_.graph_.size(); ++u)
      std::copy_n(all.data() + std::ptrdiff_t{u} * fresh_, fresh_, table.data() + at(u) + first_);
  }

  TreeFeatures& out_;
  const Trees& trees_;
  int first_;
  int fresh_;
  std::size_t width_;
  team::Share rows_;
  float root_;
  std::vector<std::int8_t> products_;
  std::vector<float> sums_;  ///< Of this member's rows.
};

TreeFeatures::TreeFeatures(const Adjacency& graph, int largest)
    : graph_(graph),
      sizes_(Trees(largest).sizes),
      mean_degree_(static_cast<float>(std::max(mean_degree(graph), 1.0))),
      values_(static_cast<std::size_t>(graph.size()) * count()),
      parts_(values_.size()) {
  const Trees trees(largest);
  for (int size = 1, first = 0; size <= largest; ++size) {
    const int last = first + static_cast<int>(std::ranges::count(trees.sizes, size));
    Builder(*this, trees, first, last).run();
    first = last;
  }
}

void TreeFeatures::describe(Vertex vertex, Vertex parent, std::span<float> features) const {
  const auto row = [&](Vertex u) { return static_cast<std::size_t>(u) * count(); };
  const auto children = static_cast<float>(graph_.degree(vertex) - (parent != no_vertex ? 1 : 0));
  const float scale = children > 0 ? std::sqrt(mean_degree_ / children) : 0;
  HWY_DYNAMIC_DISPATCH(subtract_bytes)
  (values_.data() + row(vertex), parts_.data() + row(std::max(parent, 0)),
   parent != no_vertex ? 1 / std::sqrt(mean_degree_) : 0, scale / unit, features);
  features[0] = (children - mean_degree_) / std::sqrt(mean_degree_);
}

FeaturePair pair_features(const Problem& problem) {
  constexpr int largest = 8;  // The 286 trees of the next size add an eighth to the evidence.
  return {std::make_shared<TreeFeatures>(problem.a.skeleton, largest),
          std::make_shared<TreeFeatures>(problem.b.skeleton, largest)};
}

double feature_bytes(const Problem& problem) { return 1800.0 * problem.b.size(); }

double feature_seconds(const Problem& problem) {
  return (1.3e-5 + 8e-8 * problem.profile.mean_degree()) * problem.b.size();
}

}  // namespace corrmatch
#endif
