// Linear assignment by shortest augmenting paths (Jonker and Volgenant, 1987). Prices and distances
// are doubles, so scores that differ in their last bit stay apart. A tie goes to a free column,
// which ends the search at once. The scan of a row stores no predecessors: those of the one path
// that is used are found afterwards.
#include "numeric/assignment.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/assignment.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "control/poll.hpp"

HWY_BEFORE_NAMESPACE();
namespace corrmatch::numeric::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Lowers `distance` by the paths through one row, and returns the nearest column, or -1.
/// `price` is ∞ at settled columns and in the padding, and `taken` is ∞ at assigned columns.
int relax_row(const float* scores, double base, const double* price, const double* taken,
              double* distance, int padded) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const hn::CappedTag<double, Matrix::lanes> d;
  const hn::Rebind<float, decltype(d)> narrow;
  const int width = static_cast<int>(hn::Lanes(d));
  auto nearest = hn::Set(d, infinity);
  auto nearest_free = nearest;
  for (int j = 0; j < padded; j += width) {
    const auto cost =
        hn::Sub(hn::LoadU(d, price + j), hn::PromoteTo(d, hn::Load(narrow, scores + j)));
    const auto reached = hn::Min(hn::LoadU(d, distance + j), hn::Add(hn::Set(d, base), cost));
    hn::StoreU(reached, d, distance + j);
    nearest = hn::Min(nearest, reached);
    nearest_free = hn::Min(nearest_free, hn::Add(reached, hn::LoadU(d, taken + j)));
  }
  nearest = hn::MinOfLanes(d, nearest);
  if (hn::GetLane(nearest) == infinity) return -1;
  const bool free = hn::GetLane(hn::MinOfLanes(d, nearest_free)) == hn::GetLane(nearest);
  for (int j = 0;; j += width) {
    auto reached = hn::LoadU(d, distance + j);
    if (free) reached = hn::Add(reached, hn::LoadU(d, taken + j));
    const auto found = hn::Eq(reached, nearest);
    if (!hn::AllFalse(d, found)) return j + static_cast<int>(hn::FindFirstTrue(d, found));
  }
}

}  // namespace corrmatch::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace corrmatch::numeric {
HWY_EXPORT(relax_row);

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Entries that may be scanned: so many, and each entry so many times more.
constexpr double least_work = 2e9;
constexpr double passes = 20;
constexpr double work_per_poll = 5e7;

class Solver {
 public:
  explicit Solver(const Matrix& scores)
      : scores_(scores),
        price_(scores.stride(), infinity),
        taken_(scores.stride()),
        distance_(scores.stride()),
        column_of_(scores.rows(), -1),
        row_of_(scores.columns(), -1) {}

  std::vector<int> solve() && {
    set_prices();
    const double allowed = least_work + passes * scores_.rows() * scores_.columns();
    double next_poll = work_per_poll;
    for (int row = 0; row < scores_.rows(); ++row) {
      if (work_ > next_poll) {
        poll();
        next_poll = work_ + work_per_poll;
      }
      if (work_ < allowed || !take_best_free(row)) augment(row);
    }
    return std::move(column_of_);
  }

 private:
  /// A scanned row, and the column that was settled after it.
  struct Step {
    int row;
    double base;
    int column;
    double distance;
    double price;
  };

  /// A square problem starts from each column's best score. With spare columns, the prices of
  /// those that stay free must be equal, so all start from zero.
  void set_prices() {
    std::vector<float> best(scores_.columns(), std::numeric_limits<float>::lowest());
    int unusable = 0;
    for (int i = 0; i < scores_.rows(); ++i) {
      const float* row = scores_.row(i);
      for (int j = 0; j < scores_.columns(); ++j) {
        best[j] = std::max(best[j], row[j]);
        unusable |= static_cast<int>(!(row[j] <= std::numeric_limits<float>::max()));
      }
    }
    if (unusable != 0) throw std::invalid_argument("assignment: a score is NaN or +infinity");
    if (scores_.columns() > scores_.rows()) std::fill(best.begin(), best.end(), 0.0F);
    std::copy(best.begin(), best.end(), price_.begin());
  }

  /// Returns whether one was allowed.
  bool take_best_free(int row) {
    work_ += scores_.columns();
    std::pair<double, int> best{-infinity, 0};
    for (int j = 0; j < scores_.columns(); ++j)
      best = std::max(best, {scores_(row, j) - taken_[j], -j});
    if (best.first == -infinity) return false;
    row_of_[column_of_[row] = -best.second] = row;
    taken_[column_of_[row]] = infinity;
    return true;
  }

  void augment(int row) {
    std::fill(distance_.begin(), distance_.end(), infinity);
    steps_.clear();
    for (double base = 0; row >= 0;) {
      const int column =
          HWY_DYNAMIC_DISPATCH(relax_row)(scores_.row(row), base, price_.data(), taken_.data(),
                                          distance_.data(), static_cast<int>(price_.size()));
      if (column < 0) throw std::invalid_argument("assignment: every one has a forbidden pair");
      steps_.push_back({row, base, column, distance_[column], price_[column]});
      row = row_of_[column];
      if (row >= 0) base = distance_[column] - (price_[column] - scores_(row, column));
      price_[column] = distance_[column] = infinity;
    }
    work_ += static_cast<double>(steps_.size()) * scores_.columns();
    flip_path();
    for (const Step& step : steps_) {
      price_[step.column] = step.price + (steps_.back().distance - step.distance);
    }
    taken_[steps_.back().column] = infinity;
  }

  /// Walks back from the free column. Each column takes the earliest row that reached it best.
  void flip_path() {
    for (auto end = std::ssize(steps_) - 1; end >= 0;) {
      const Step& last = steps_[end];
      const auto through = [&](const Step& step) {
        return step.base + (last.price - scores_(step.row, last.column));
      };
      const auto from =
          std::min_element(steps_.begin(), steps_.begin() + end + 1,
                           [&](const Step& x, const Step& y) { return through(x) < through(y); });
      row_of_[last.column] = from->row;
      column_of_[from->row] = last.column;
      end = from - steps_.begin() - 1;
    }
  }

  const Matrix& scores_;
  std::vector<double> price_;
  std::vector<double> taken_;
  std::vector<double> distance_;
  std::vector<int> column_of_;
  std::vector<int> row_of_;
  std::vector<Step> steps_;
  double work_ = 0;
};

}  // namespace

std::vector<int> assign(const Matrix& scores) {
  if (scores.rows() > scores.columns()) throw std::invalid_argument("assignment: too few columns");
  return Solver(scores).solve();
}

}  // namespace corrmatch::numeric
#endif
