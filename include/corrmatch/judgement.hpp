// How far a match can be believed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "corrmatch/graph.hpp"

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
  std::string text;  ///< What it means, for a person. Most have none.
};

/// A different match that is about as good, such as a mirror image.
struct Rival {
  std::int64_t rows = 0;  ///< In which it differs.
  std::int64_t common_edges = 0;
  Vertex check = no_vertex;  ///< A vertex of A whose true partner would decide between the two.
  double probability = 0;    ///< That it is the true one.
};

struct Judgement {
  Verdict verdict = Verdict::no_match;
  Estimate rho;     ///< The edge correlation.
  Estimate lost_a;  ///< The share of the underlying network's edges that A lacks.
  Estimate lost_b;
  std::vector<Evidence> evidence;
  std::vector<std::string> advice;  ///< What to try next: at most two things.
  std::optional<Rival> rival;
  std::vector<Pair> doubtful_seeds;  ///< The given seeds that the graphs contradict.
};

}  // namespace corrmatch
