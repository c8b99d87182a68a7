#include "engines/stream/echo.hpp"

#include "control/team.hpp"

namespace corrmatch::stream {
namespace {

constexpr double one = 1024;
/// A band with fewer pairs takes the share of the band below.
constexpr double least_pairs = 8;

}  // namespace

std::size_t Echo::band(int level) const {
  return std::min<std::size_t>(std::max(level - least_level_, 0) / band_levels, bands - 1) *
         sum_count;
}

void Echo::add(int level, double votes, double kept, double log_ratio) {
  constexpr double most = 40;  // A pair that the prior has settled says nothing of the echo.
  const double change = std::clamp(log_ratio - level / double{Entry::levels_per_nat}, -most, most);
  const std::array<double, sum_count> values{1, votes, change + (1 - kept) * votes, change,
                                             change * change};
  for (std::size_t k = 0; k < values.size(); ++k)
    sums_[band(level) + k] += static_cast<std::int64_t>(one * values[k]);
}

ByLevel<float> Echo::unechoed_shares() {
  team::add(sums_);
  const auto mean = [&](int level, Sum sum) {
    return static_cast<double>(sums_[band(level) + sum]) /
           std::max(static_cast<double>(sums_[band(level) + pairs]), one);
  };
  // A ratio keeps its mean when its logarithm falls by half of its variance.
  const double fall = std::max(mean(0, squared_rise) - mean(0, rise) * mean(0, rise), 0.0) / 2;
  ByLevel<float> shares{};
  double share = 1;
  for (int level = 0; level < Entry::levels; ++level) {
    if (static_cast<double>(sums_[band(level) + pairs]) >= least_pairs * one &&
        mean(level, votes_heard) > 0)
      share = std::clamp(1 - (mean(level, whole_rise) + fall) / mean(level, votes_heard), 0.0, 1.0);
    shares[level] = static_cast<float>(share);
  }
  return shares;
}

}  // namespace corrmatch::stream
