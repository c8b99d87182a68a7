// From the evidence of a matching, and of its best-supported part, to a verdict.
#pragma once

#include <optional>

#include "judge/evidence.hpp"

namespace corrmatch::judge {

/// In nats: independent model graphs pass with probability below 1 in 1000.
inline constexpr double significance = 7;

struct Finding {
  Verdict verdict = Verdict::no_match;
  /// The whole or a part has significant evidence.
  bool proven = false;
  Weighing whole;
  /// Of the rows whose surroundings have positive evidence. Absent when the whole leaves no doubt.
  std::optional<Weighing> part;
  /// Those rows, as a share of the rows that have edges.
  double supported = 0;
  /// Nats by which the whole may fall short of the bound, since no engine comes near that.
  double slack = 0;
};

Finding find_verdict(const Overlay& overlay);

}  // namespace corrmatch::judge
