// Subspaces are held by the vectors that they are orthogonal to, so an intersection is a union of
// lists and (2.18) adds three vectors for each direction.
#include "engines/sets/directions.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "control/poll.hpp"
#include "graph/random.hpp"
#include "numeric/eigen.hpp"

namespace corrmatch::sets {
namespace {

using numeric::view;
using Vector = Eigen::RowVectorXf;

/// A vector whose remainder is a smaller part than this lies in a span, to single precision.
constexpr float in_span = 1e-3F;
/// Directions of less variance come from sets that nearly repeat, and whitening would magnify
/// noise.
constexpr float least_variance = 0.02F;

/// The vectors orthogonal to all that were forbidden.
class Subspace {
 public:
  explicit Subspace(int size) : normals_(size, size) {}

  /// The unit vector in the subspace that is nearest to `x`, unless `x` is orthogonal to it.
  std::optional<Vector> nearest(Vector x) const {
    const auto normals = normals_.topRows(forbidden_);
    const float length = x.norm();
    // The second pass removes the rounding error of the first.
    for (int pass = 0; pass < 2; ++pass) x -= (x * normals.transpose()).eval() * normals;
    if (x.norm() <= in_span * length) return std::nullopt;
    return x.normalized();
  }
  void forbid(const Vector& x) {
    if (forbidden_ == normals_.rows()) return;
    if (const auto normal = nearest(x)) normals_.row(forbidden_++) = *normal;
  }
  /// Makes a symmetric matrix zero outside the subspace.
  void confine(Matrix& symmetric) const {
    Matrix normals(forbidden_, symmetric.columns());
    if (forbidden_ == 0) return;
    view(normals) = normals_.topRows(forbidden_);
    numeric::multiply(normals, product(normals, symmetric), symmetric,
                      {.scale = -1, .keep = 1, .transpose_left = true});
    numeric::multiply(product(symmetric, normals, {.transpose_right = true}), normals, symmetric,
                      {.scale = -1, .keep = 1});
  }

 private:
  numeric::RowMajor normals_;
  int forbidden_ = 0;
};

bool in_band(double value, double centre, double band) {
  return std::abs(value - centre) <= band * centre;
}

/// (2.15): the correlations of sets whose normal variables have the correlations `inner`.
Matrix thresholded(Matrix inner, const Threshold& threshold) {
  for (int k = 0; k < inner.rows(); ++k) {
    for (int l = 0; l <= k; ++l) {
      inner(k, l) = inner(l, k) = static_cast<float>(threshold.correlation(inner(k, l)));
    }
  }
  return inner;
}

/// How much of the spectra of Φ and Ψ lies where Lemma 2.2 wants it.
double lemma_share(const Prediction& predicted, double band) {
  return std::min(share_in_band(eigenvalues(predicted.phi), 1, band),
                  share_in_band(eigenvalues(predicted.psi), predicted.epsilon, band));
}

/// W of (2.17). With measured sets, only the combinations that earlier rounds used are excluded.
Subspace unexplored(const Parameters& parameters, std::span<const Round> earlier,
                    const Round& round) {
  Subspace space(round.predicted.phi.rows());
  if (!parameters.project) return space;
  for (const Round& before : earlier) {
    for (int graph = 0; graph < 2; ++graph) {
      const Side& side = before.sides[graph];
      const Matrix m = mean_products(parameters.measured ? side.combined : side.standard,
                                     round.sides[graph].standard);
      for (int i = 0; i < m.rows(); ++i) space.forbid(view(m).row(i));
    }
  }
  return space;
}

/// V of (2.17): leaves only the span of the eigenvectors that satisfy (2.13).
void keep_band(const Matrix& symmetric, double centre, double band, Subspace& space) {
  const Spectrum spectrum = decompose(symmetric);
  for (int i = 0; i < symmetric.rows(); ++i) {
    if (!in_band(spectrum.values[i], centre, band)) space.forbid(view(spectrum.vectors).row(i));
  }
}

Matrix own_products(const Side& side) { return mean_products(side.standard, side.standard); }

/// (2.18) and (2.19): random directions in V, orthogonal under M_Γ, M_Π and Ψ.
std::vector<Vector> printed_directions(const Round& round, double band, int wanted, Subspace space,
                                       Random& random) {
  const Prediction& predicted = round.predicted;
  keep_band(predicted.phi, 1, band, space);
  keep_band(predicted.psi, predicted.epsilon, band, space);
  const std::array forms{own_products(round.sides[0]), own_products(round.sides[1]), predicted.psi};
  std::vector<Vector> directions;
  Vector draw(predicted.phi.rows());
  while (std::ssize(directions) < wanted) {
    for (float& entry : draw) entry = static_cast<float>(random.normal());
    const std::optional<Vector> eta = space.nearest(draw);
    if (!eta) break;
    const float variance = eta->dot(*eta * view(predicted.phi));
    if (variance < least_variance) break;
    directions.emplace_back(*eta / std::sqrt(variance));
    for (const Matrix& form : forms) space.forbid(*eta * view(form));
  }
  return directions;
}

/// The leading eigenvectors of (M_Γ + M_Π) / 2 within W, scaled to variance 1. They are the
/// quadratic functions of the earlier degrees, which keep the most correlation.
std::vector<Vector> measured_directions(const Round& round, int wanted, const Subspace& space) {
  Matrix mean = own_products(round.sides[0]);
  const Matrix other = own_products(round.sides[1]);
  view(mean) = (view(mean) + view(other)) / 2;
  space.confine(mean);
  const Spectrum spectrum = decompose(std::move(mean));
  std::vector<Vector> directions;
  for (int i = other.rows() - 1; i >= 0 && std::ssize(directions) < wanted; --i) {
    if (spectrum.values[i] < least_variance) break;
    directions.emplace_back(view(spectrum.vectors).row(i) / std::sqrt(spectrum.values[i]));
  }
  return directions;
}

}  // namespace

Prediction predict_first(const Parameters& parameters) {
  const int count = parameters.counts[0];
  Prediction first{parameters.first.theta, parameters.first.correlation(), Matrix(count, count),
                   Matrix(count, count)};
  for (int k = 0; k < count; ++k) {
    first.phi(k, k) = 1;
    first.psi(k, k) = static_cast<float>(first.epsilon);
  }
  return first;
}

Prediction predict_next(const Parameters& parameters, const Matrix& beta,
                        std::span<const float> signal) {
  const Threshold& threshold = parameters.threshold;
  const Eigen::Map<const Vector> strengths(signal.data(), std::ssize(signal));
  const float each = 1 / static_cast<float>(signal.size());         // 12 / Kₜ.
  const auto transfer = static_cast<float>(parameters.transfer());  // ρ̂ / 2.
  Matrix weighted = beta;
  view(weighted).array().rowwise() *= strengths.array();
  const numeric::Product within{.scale = each, .transpose_right = true};
  const numeric::Product between{.scale = transfer * each, .transpose_right = true};
  return {threshold.density(), threshold.correlation(transfer * strengths.mean()),
          thresholded(product(beta, beta, within), threshold),
          thresholded(product(weighted, beta, between), threshold)};
}

double share_in_band(std::span<const float> values, double centre, double band) {
  const auto inside =
      std::ranges::count_if(values, [&](float value) { return in_band(value, centre, band); });
  return static_cast<double>(inside) / static_cast<double>(values.size());
}

Matrix draw_beta(const Parameters& parameters, std::span<const float> signal, int count,
                 Random& random, Round& next) {
  Matrix best;
  double best_share = -1;
  while (next.draws < parameters.resamples && best_share < parameters.band_share) {
    poll();
    ++next.draws;
    Matrix beta(count, static_cast<int>(signal.size()));
    for (int k = 0; k < count; ++k) {
      std::generate_n(beta.row(k), signal.size(),
                      [&] { return random.chance(0.5) ? 1.0F : -1.0F; });
    }
    Prediction predicted = predict_next(parameters, beta, signal);
    const double share = parameters.resamples > 1 ? lemma_share(predicted, parameters.band) : 0;
    if (share <= best_share) continue;
    best_share = share;
    best = std::move(beta);
    next.predicted = std::move(predicted);
  }
  return best;
}

void choose_directions(const Parameters& parameters, std::span<const Round> earlier, Random& random,
                       Round& round) {
  const int count = round.predicted.phi.rows();
  const int wanted = std::max(parameters.measured ? parameters.counts[0] : 1,
                              static_cast<int>(count / parameters.per_direction));
  Subspace space = unexplored(parameters, earlier, round);
  const std::vector<Vector> directions =
      parameters.measured
          ? measured_directions(round, wanted, space)
          : printed_directions(round, parameters.band, wanted, std::move(space), random);
  round.eta = Matrix(static_cast<int>(directions.size()), count);
  for (int j = 0; j < round.eta.rows(); ++j) view(round.eta).row(j) = directions[j];
  const Matrix within = product(round.eta, round.predicted.phi);
  const Matrix between = product(round.eta, round.predicted.psi);
  for (int j = 0; j < round.eta.rows(); ++j) {
    const float variance = std::max(directions[j].dot(view(within).row(j)), least_variance);
    round.signal.push_back(
        std::clamp(directions[j].dot(view(between).row(j)) / variance, 0.0F, 1.0F));
  }
}

}  // namespace corrmatch::sets
