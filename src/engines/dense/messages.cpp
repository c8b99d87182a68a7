#include "engines/dense/messages.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/dense/messages.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace corrmatch::dense::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using numeric::FixedMatrix;
using numeric::Matrix;
using Floats = hn::CappedTag<float, Matrix::lanes>;
using Wide = hn::Rebind<std::int32_t, Floats>;
using Narrow = hn::Rebind<std::int16_t, Floats>;
constexpr unsigned width = hn::MaxLanes(Floats());

template <class Fixed>
auto* entries_at(Fixed& matrix, int i, unsigned j) {
  return matrix.panel(j / FixedMatrix::width)[i].entries + j % FixedMatrix::width;
}

void add_rows(const Matrix& prior, const FixedMatrix& votes, float weight, Matrix& field, int first,
              int last) {
  const Floats d;
  const unsigned columns = prior.columns();
  for (int i = first; i < last; ++i) {
    const float* from = prior.row(i);
    float* to = field.row(i);
    for (unsigned j = 0; j < columns; j += width) {
      const auto vote = hn::PromoteTo(Wide(), hn::Load(Narrow(), entries_at(votes, i, j)));
      hn::Store(hn::MulAdd(hn::Set(d, weight), hn::ConvertTo(d, vote), hn::Load(d, from + j)), d,
                to + j);
    }
  }
}

void bend_panel(FixedMatrix::Line* lines, int rows, float curvature) {
  const Floats d;
  for (int i = 0; i < rows; ++i) {
    for (unsigned j = 0; j < FixedMatrix::width; j += width) {
      const auto x =
          hn::ConvertTo(d, hn::PromoteTo(Wide(), hn::Load(Narrow(), lines[i].entries + j)));
      const auto bent = hn::NegMulAdd(hn::Mul(hn::Set(d, curvature), x), x, x);
      hn::Store(hn::DemoteTo(Narrow(), hn::NearestInt(bent)), Narrow(), lines[i].entries + j);
    }
  }
}

hn::Vec<Floats> shrinkage(hn::Vec<Floats> belief, float cap) {
  return hn::Div(hn::Set(Floats(), cap), hn::Add(hn::Set(Floats(), cap), belief));
}

void sum_rows(const Matrix& beliefs, float cap, Matrix& row_sums, float* column_sums, int first,
              int last) {
  const Floats d;
  const unsigned columns = beliefs.columns();
  for (int i = first; i < last; ++i) {
    const float* row = beliefs.row(i);
    auto messages = hn::Zero(d);
    auto squares = hn::Zero(d);
    auto slopes = hn::Zero(d);
    for (unsigned j = 0; j < columns; j += width) {
      const auto belief = hn::Load(d, row + j);
      const auto shrink = shrinkage(belief, cap);
      const auto message = hn::Mul(belief, shrink);
      messages = hn::Add(messages, message);
      squares = hn::MulAdd(belief, belief, squares);
      slopes = hn::MulAdd(message, shrink, slopes);
      hn::Store(hn::Add(message, hn::Load(d, column_sums + j)), d, column_sums + j);
    }
    row_sums(0, i) = hn::GetLane(hn::SumOfLanes(d, messages));
    row_sums(1, i) = hn::GetLane(hn::SumOfLanes(d, squares));
    row_sums(2, i) = hn::GetLane(hn::SumOfLanes(d, slopes));
  }
}

void write_rows(const Matrix& beliefs, float cap, float scale, const float* row_sums,
                const float* column_means, FixedMatrix& messages, int first, int last) {
  const Floats d;
  const unsigned columns = beliefs.columns();
  for (int i = first; i < last; ++i) {
    const float* row = beliefs.row(i);
    const auto row_mean = hn::Set(d, row_sums[i] / static_cast<float>(columns));
    for (unsigned j = 0; j < columns; j += width) {
      const auto belief = hn::Load(d, row + j);
      const auto mean = hn::Add(row_mean, hn::Load(d, column_means + j));
      auto message = hn::Mul(hn::Set(d, scale), hn::MulSub(belief, shrinkage(belief, cap), mean));
      if (j + width > columns) message = hn::IfThenElseZero(hn::FirstN(d, columns - j), message);
      hn::Store(hn::DemoteTo(Narrow(), hn::NearestInt(message)), Narrow(),
                entries_at(messages, i, j));
    }
  }
}

}  // namespace corrmatch::dense::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "numeric/threads.hpp"

namespace corrmatch::dense {
HWY_EXPORT(add_rows);
HWY_EXPORT(bend_panel);
HWY_EXPORT(sum_rows);
HWY_EXPORT(write_rows);

void add_votes(const numeric::Matrix& prior, const numeric::FixedMatrix& votes, float weight,
               numeric::Matrix& field) {
  numeric::in_blocks(prior.rows(), [&](int first, int last, int) {
    HWY_DYNAMIC_DISPATCH(add_rows)(prior, votes, weight, field, first, last);
  });
}

void bend(numeric::FixedMatrix& matrix, float curvature) {
#pragma omp parallel for schedule(static) if (matrix.rows() >= numeric::least_parallel_rows)
  for (int p = 0; p < matrix.panels(); ++p) {
    HWY_DYNAMIC_DISPATCH(bend_panel)(matrix.panel(p), matrix.rows(), curvature);
  }
}

Messenger::Messenger(int rows, int columns)
    : row_sums_(3, rows), column_sums_(numeric::block_count(rows), columns) {}

Messenger::Moments Messenger::send(const numeric::Matrix& beliefs, float cap, float scale,
                                   numeric::FixedMatrix& messages) {
  column_sums_.fill(0);
  numeric::in_blocks(beliefs.rows(), [&](int first, int last, int block) {
    HWY_DYNAMIC_DISPATCH(sum_rows)(beliefs, cap, row_sums_, column_sums_.row(block), first, last);
  });
  Moments moments;
  float total = 0;
  for (int i = 0; i < beliefs.rows(); ++i) {
    total += row_sums_(0, i);
    moments.squares += row_sums_(1, i);
    moments.slopes += row_sums_(2, i);
  }
  for (int j = 0; j < beliefs.columns(); ++j) {
    float sum = -total / static_cast<float>(beliefs.columns());
    for (int block = 0; block < column_sums_.rows(); ++block) sum += column_sums_(block, j);
    column_sums_(0, j) = sum / static_cast<float>(beliefs.rows());
  }
  numeric::in_blocks(beliefs.rows(), [&](int first, int last, int) {
    HWY_DYNAMIC_DISPATCH(write_rows)
    (beliefs, cap, scale, row_sums_.row(0), column_sums_.row(0), messages, first, last);
  });
  return moments;
}

}  // namespace corrmatch::dense
#endif
