// What the threshold of (2.22) does to correlated normal variables: φ of (2.8), and its bounds ι.
#pragma once

#include <vector>

namespace corrmatch::sets {

class Threshold {
 public:
  explicit Threshold(double level);

  double level() const { return level_; }
  /// 𝔞 = φ(1) = P(|X| ≥ level): the density of the sets.
  double density() const { return density_; }
  /// (2.8): P(|X| ≥ level, |Y| ≥ level) when X and Y have correlation u.
  double phi(double u) const { return density_ * density_ + excess(u); }
  /// (φ(u) − φ(0)) / (𝔞 − 𝔞²): the correlation of the two events, as in (2.15) and (2.20).
  double correlation(double u) const { return excess(u) / iota_upper(); }

  /// The bounds of (φ(u) − φ(0)) / u². By Mehler's formula that is a series in u² with no negative
  /// term, so they are its values at 0 and 1.
  double iota_lower() const;
  double iota_upper() const { return density_ - density_ * density_; }

 private:
  double excess(double u) const;

  double level_;
  double density_;
  std::vector<double> log_ratio_;  ///< log((φ(u) − φ(0)) / u²), at equal steps of arcsin u.
};

}  // namespace corrmatch::sets
