// The figures of each round for one seed sequence. The sequence is run again for them, so the
// search pays nothing for a trace and never meets the truth.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "corrmatch/settings.hpp"
#include "engines/sets/admissibility.hpp"
#include "model/problem.hpp"

namespace corrmatch::sets {

/// A round's signal: as predicted, or as measured under the truth.
struct Signal {
  double sets = 0;     ///< εₜ, or the mean diagonal of P: the correlation of Γₖ with Πₖ.
  double degrees = 0;  ///< The correlation of the factors in (2.26), for a true pair.
  std::vector<float> spectrum;  ///< Of Ψ, or of the symmetric part of P. Rising.
};

struct SetSizes {
  double least = 0;
  double mean = 0;
  double greatest = 0;
};

struct RoundTrace {
  int sets = 0;  ///< Kₜ.
  int directions = 0;
  int draws = 0;  ///< Of β.
  double predicted_size = 0;
  std::array<SetSizes, 2> sizes;                     ///< In `Problem::a` and `Problem::b`.
  std::vector<float> phi_spectrum;                   ///< Rising.
  std::array<std::vector<float>, 2> gram_spectra{};  ///< Of M_Γ and M_Π, which Φ predicts.
  double phi_in_band = 0;                            ///< The share of eigenvalues within (2.13).
  double psi_in_band = 0;
  double log10_delta = 0;  ///< (3.1).
  Signal predicted;
  std::optional<Signal> measured;
  /// Of the true pairs that are not seeds, if the iteration ended here, before seeded matching.
  std::optional<double> share_right;
};

struct Trace {
  std::vector<std::string> remarks;  ///< The constants of the run.
  std::vector<RoundTrace> rounds;
  Conditions conditions;
};

/// Runs `Problem::seeds` followed by `guessed`, exactly as the engine does. `truth` may be empty.
/// Throws `InputError` when the settings cannot run.
Trace trace(const Problem& problem, const Settings& settings, std::span<const Pair> guessed,
            std::span<const Pair> truth);

}  // namespace corrmatch::sets
