// A column's 64 log odds never leave the first cache. The time goes to the product of the features,
// in 16-bit integers, and to fetching one line for each neighbour.
#include "engines/stream/scan.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <numeric>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/stream/scan.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace corrmatch::stream::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Wide = hn::Rebind<std::int32_t, Floats>;
constexpr std::ptrdiff_t width = hn::MaxLanes(Floats());

constexpr std::size_t most_fetched = 256;
constexpr float least_log_odds = -30;  // Subnormal odds would be slow.

#if HWY_TARGET == HWY_SCALAR  // Its vectors cannot be split into narrower lanes.

void multiply_features(const Panel& panel, const std::int16_t* columns, float* fields) {
  const std::ptrdiff_t count = std::ptrdiff_t{2} * panel.feature_pairs;
  for (std::ptrdiff_t i = 0; i < std::ptrdiff_t{column_group} * lanes; ++i) {
    std::int32_t sum = 0;
    for (std::ptrdiff_t k = 0; k < count; ++k)
      sum += panel.features[panel.place(static_cast<int>(i % lanes), k)] *
             columns[i / lanes * count + k];
    fields[i] = static_cast<float>(sum);
  }
}

std::int32_t dot(const std::int16_t* x, const std::int16_t* y, int count) {
  return std::inner_product(x, x + count, y, 0);
}

void add_lines(const Line* lines, std::span<const Vertex> rows, float* votes) {
  for (const Vertex y : rows) {
    for (int byte = 0; byte < lanes; ++byte) votes[Line::lane_of(byte)] += lines[y].bytes[byte];
  }
}

void turn_strip(std::uint8_t* rows, std::size_t count, int first_byte, Line* lines) {
  for (std::size_t i = 0; i < strip * count; ++i)
    lines[i % count].bytes[first_byte + i / count] = std::exchange(rows[i], 0);
}

#else

/// For a group of columns at once, which halves the loads.
HWY_INLINE void multiply_features(const Panel& panel, const std::int16_t* columns, float* fields) {
  const hn::Repartition<std::int16_t, Wide> narrow;
  constexpr std::ptrdiff_t vectors = std::min<std::ptrdiff_t>(strip / width, 2);
  const std::ptrdiff_t count = std::ptrdiff_t{2} * panel.feature_pairs;
  for (int first = 0; first < lanes; first += vectors * width) {
    hn::Vec<Wide> sums[column_group * vectors];
    hn::Vec<Wide> others[column_group * vectors];
#pragma GCC unroll 8
    for (int j = 0; j < column_group * vectors; ++j) sums[j] = others[j] = hn::Zero(Wide());
    const std::int16_t* own = panel.features.data() + panel.place(first, 0);
    for (std::ptrdiff_t k = 0; k < count; k += 2, own += std::ptrdiff_t{2} * strip) {
#pragma GCC unroll 8
      for (int j = 0; j < column_group * vectors; ++j) {
        std::int32_t both = 0;
        hwy::CopyBytes<sizeof both>(columns + j / vectors * count + k, &both);
        sums[j] = hn::ReorderWidenMulAccumulate(
            Wide(), hn::LoadU(narrow, own + j % vectors * 2 * width),
            hn::BitCast(narrow, hn::Set(Wide(), both)), sums[j], others[j]);
      }
    }
#pragma GCC unroll 8
    for (int j = 0; j < column_group * vectors; ++j) {
      hn::Store(hn::ConvertTo(Floats(), hn::RearrangeToOddPlusEven(sums[j], others[j])), Floats(),
                fields + j / vectors * lanes + first + j % vectors * width);
    }
  }
}

HWY_INLINE std::int32_t dot(const std::int16_t* x, const std::int16_t* y, int count) {
  const hn::CappedTag<std::int16_t, fine_block> d;
  const hn::RepartitionToWide<decltype(d)> wide;
  auto sums = hn::Zero(wide);
  auto others = hn::Zero(wide);
  for (int k = 0; k < count; k += static_cast<int>(hn::Lanes(d)))
    sums =
        hn::ReorderWidenMulAccumulate(wide, hn::LoadU(d, x + k), hn::LoadU(d, y + k), sums, others);
  return hn::GetLane(hn::SumOfLanes(wide, hn::RearrangeToOddPlusEven(sums, others)));
}

/// Four perfect shuffles turn 16 × 16 bytes.
void turn_strip(std::uint8_t* rows, std::size_t count, int first_byte, Line* lines) {
  const hn::Full128<std::uint8_t> d;
  for (std::size_t j = 0; j < count; j += strip) {
    hn::Vec<decltype(d)> tiles[2][strip];
#pragma GCC unroll 16
    for (std::size_t k = 0; k < strip; ++k) {
      tiles[0][k] = hn::LoadU(d, rows + k * count + j);
      hn::StoreU(hn::Zero(d), d, rows + k * count + j);
    }
#pragma GCC unroll 4
    for (int round = 0; round < 4; ++round) {
      const auto* from = tiles[round % 2];
#pragma GCC unroll 8
      for (std::ptrdiff_t k = 0; k < strip / 2; ++k) {
        tiles[1 - round % 2][2 * k] = hn::InterleaveLower(d, from[k], from[k + strip / 2]);
        tiles[1 - round % 2][2 * k + 1] = hn::InterleaveUpper(d, from[k], from[k + strip / 2]);
      }
    }
#pragma GCC unroll 16
    for (std::size_t k = 0; k < strip; ++k)
      hn::Store(tiles[0][k], d, lines[j + k].bytes.data() + first_byte);
  }
}

/// Two bytes are added as one number, and the upper ones also alone, which gives both sums.
HWY_INLINE void add_lines(const Line* lines, std::span<const Vertex> rows, float* votes) {
  constexpr std::size_t holds = 256;
  const hn::CappedTag<std::uint16_t, lanes / 2> d;
  const hn::Repartition<std::uint8_t, decltype(d)> bytes;
  constexpr std::ptrdiff_t half = hn::MaxLanes(d);
  constexpr std::ptrdiff_t vectors = lanes / 2 / half;
  for (std::size_t first = 0; first < rows.size(); first += holds) {
    hn::Vec<decltype(d)> both[vectors];
    hn::Vec<decltype(d)> upper[vectors];
    for (int j = 0; j < vectors; ++j) both[j] = upper[j] = hn::Zero(d);
#pragma GCC unroll 4
    for (const Vertex y : rows.subspan(first, std::min(holds, rows.size() - first))) {
      for (int j = 0; j < vectors; ++j) {
        const auto pairs = hn::BitCast(d, hn::Load(bytes, lines[y].bytes.data() + 2 * half * j));
        both[j] = hn::Add(both[j], pairs);
        upper[j] = hn::Add(upper[j], hn::ShiftRight<8>(pairs));
      }
    }
    HWY_ALIGN std::uint16_t sums[lanes];
    for (int j = 0; j < vectors; ++j) {
      hn::Store(hn::Sub(both[j], hn::ShiftLeft<8>(upper[j])), d, sums + half * j);
      hn::Store(upper[j], d, sums + lanes / 2 + half * j);
    }
    for (int r = 0; r < lanes; r += width) {
      const auto wide =
          hn::PromoteTo(Wide(), hn::Load(hn::Rebind<std::uint16_t, Floats>(), sums + r));
      hn::Store(hn::Add(hn::Load(Floats(), votes + r), hn::ConvertTo(Floats(), wide)), Floats(),
                votes + r);
    }
  }
}

#endif

/// Within 3%, for |x| up to 80: the bits of a float are nearly its logarithm (Schraudolph, 1999).
template <class D>
HWY_INLINE hn::Vec<D> rough_exp(D d, hn::Vec<D> x) {
  constexpr float one = 1 << 23;
  const auto power =
      hn::MulAdd(x, hn::Set(d, std::numbers::log2e_v<float> * one), hn::Set(d, 126.95F * one));
  return hn::BitCast(d, hn::NearestInt(power));
}

HWY_INLINE float odds_of(float log_odds, float most) {
  const hn::CappedTag<float, 1> one;
  return hn::GetLane(rough_exp(one, hn::Set(one, std::clamp(log_odds, least_log_odds, most))));
}

void scan_columns(const Panel& panel, Vertex first, Vertex last, Tally& tally) {
  const Floats d;

  auto exception = std::ranges::lower_bound(panel.exceptions, first, {}, &Exception::column);
  HWY_ALIGN float fields[column_group * lanes];
  for (Vertex v = first; v < last; ++v) {
    if (v % column_group == 0)
      multiply_features(panel, panel.column_features + std::ptrdiff_t{2} * panel.feature_pairs * v,
                        fields);
    float* field = fields + std::ptrdiff_t{v % column_group} * lanes;
    HWY_ALIGN float votes[lanes];
    for (int r = 0; r < lanes; r += width) hn::Store(hn::Zero(d), d, votes + r);
    for (std::size_t kind = 0; kind < panel.graphs.size(); ++kind) {
      add_lines(panel.lines.data() + kind * panel.height, panel.graphs[kind].neighbours(v), votes);
    }
    const auto exceptions = exception;
    std::uint64_t hits = 0;
    for (; exception != panel.exceptions.end() && exception->column == v; ++exception) {
      if (!tally.readings.empty())
        tally.readings[exception - panel.exceptions.begin()].votes =
            panel.vote_unit * votes[exception->lane];
      hits |= std::uint64_t{1} << exception->lane;
      votes[exception->lane] *= exception->keep;
      field[exception->lane] += exception->add / panel.feature_unit;
    }
    const Column column = panel.columns[v];
    // The next column's lines are fetched meanwhile.
    const auto wanted = panel.graphs.empty() || v + 1 == last ? std::span<const Vertex>()
                                                              : panel.graphs[0].neighbours(v + 1);
    const std::size_t batch = std::min(wanted.size(), most_fetched) / (lanes / width);
    auto total = hn::Zero(d);

    for (int r = 0; r < lanes; r += width) {
      for (const Vertex y : wanted.subspan(r / width * batch, batch))
        __builtin_prefetch(&panel.lines[y], 0, 2);
      auto x = hn::Add(hn::LoadU(d, panel.offsets.data() + r), hn::Set(d, column.offset));
      x = hn::MulAdd(hn::Load(d, field + r), hn::Set(d, panel.feature_unit), x);
      x = hn::MulAdd(hn::Load(d, votes + r), hn::Set(d, panel.vote_unit), x);
      x = hn::NegMulAdd(hn::LoadU(d, panel.degrees.data() + r), hn::Set(d, column.mean_votes), x);
      x = hn::NegMulAdd(hn::LoadU(d, panel.mean_votes.data() + r), hn::Set(d, column.degree), x);
      const auto odds =
          rough_exp(d, hn::Min(hn::Max(x, hn::Set(d, least_log_odds)), hn::Set(d, panel.most)));
      total = hn::Add(total, odds);
      hn::StoreU(hn::Add(odds, hn::LoadU(d, tally.row_sums.data() + r)), d,
                 tally.row_sums.data() + r);
      hn::Store(x, d, field + r);
      std::uint8_t bits[8] = {};
      hn::StoreMaskBits(d, hn::Gt(x, hn::LoadU(d, tally.bars.data() + r)), bits);
      hits |= (bits[0] | std::uint64_t{bits[1]} << 8) << r;
    }
    float sum = hn::GetLane(hn::SumOfLanes(d, total));
    const std::int16_t* fine = panel.column_fine + std::ptrdiff_t{panel.fine_count} * v;
    for (; hits != 0; hits &= hits - 1) {
      const std::ptrdiff_t lane = std::countr_zero(hits);
      const auto product = static_cast<float>(
          dot(panel.fine.data() + lane * panel.fine_count, fine, panel.fine_count));
      const float rough = field[lane];
      field[lane] += panel.feature_unit * product + panel.fine_offsets[lane] + column.fine_offset;
      const float more = odds_of(field[lane], panel.most) - odds_of(rough, panel.most);
      sum += more;
      tally.row_sums[lane] += more;
      if (field[lane] > tally.bars[lane]) tally.hits[lane].push_back({v, field[lane]});
    }
    for (auto read = exceptions; read != exception && !tally.readings.empty(); ++read)
      tally.readings[read - panel.exceptions.begin()].log_odds = field[read->lane];
    if (!tally.column_sums.empty())
      tally.column_sums[v] += static_cast<std::int64_t>(sum_unit * sum);
  }
}

}  // namespace corrmatch::stream::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace corrmatch::stream {

HWY_EXPORT(scan_columns);
HWY_EXPORT(turn_strip);

void turn_into_lines(std::uint8_t* rows, std::size_t count, int first_byte, Line* lines) {
  HWY_DYNAMIC_DISPATCH(turn_strip)(rows, count, first_byte, lines);
}

void scan(const Panel& panel, Vertex first, Vertex last, Tally& tally) {
  HWY_DYNAMIC_DISPATCH(scan_columns)(panel, first, last, tally);
}

}  // namespace corrmatch::stream
#endif
