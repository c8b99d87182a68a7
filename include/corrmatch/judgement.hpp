// How far a match can be believed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace corrmatch {

enum class Verdict { no_match, partial, matched };

/// "no-match", "partial" or "matched".
constexpr std::string_view to_string(Verdict verdict) {
  if (verdict == Verdict::matched) return "matched";
  return verdict == Verdict::partial ? "partial" : "no-match";
}

/// An estimate and its 95% interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

/// One figure that the verdict rests on.
struct Evidence {
  std::string name;  ///< Its key in the JSON report.
  double value = 0;
  std::string text;  ///< The same for a person.
};

struct Judgement {
  Verdict verdict = Verdict::no_match;
  Estimate rho;     ///< The edge correlation.
  Estimate lost_a;  ///< The share of the underlying network's edges that A lacks.
  Estimate lost_b;
  std::vector<Evidence> evidence;
  std::vector<std::string> advice;  ///< What to try next.
};

}  // namespace corrmatch
