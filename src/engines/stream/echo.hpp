// A listed pair raises its neighbouring pairs, whose votes return to it a step later. That echo is
// several nats, and no formula for it is exact enough. But nearly all listed pairs are false, and
// the likelihood ratio of a false pair keeps its mean from step to step. So a sample of them shows
// what share of their votes is echo.
#pragma once

#include "engines/stream/lists.hpp"

namespace corrmatch::stream {

class Echo {
 public:
  explicit Echo(int least_level) : least_level_(least_level) {}

  /// A pair that had this level now has these votes, and with the share `kept` of them this log
  /// ratio.
  void add(int level, double votes, double kept, double log_ratio);

  /// Collective in a team, and called once. For each level, the share of the votes to keep.
  ByLevel<float> unechoed_shares();

 private:
  static constexpr std::size_t bands = 12;
  static constexpr int band_levels = 6;
  enum Sum { pairs, votes_heard, whole_rise, rise, squared_rise, sum_count };

  /// Where the sums of the level's band begin.
  std::size_t band(int level) const;

  int least_level_;
  std::array<std::int64_t, bands * sum_count>
      sums_{};  ///< In fixed point, so that order does not matter.
};

}  // namespace corrmatch::stream
