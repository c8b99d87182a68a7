// The settings of the `sets` engine. Equation numbers are those of Ding and Li (arXiv 2306.00266).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace corrmatch {

/// The constants and devices of the paper's algorithm. A field that is set overrides the preset.
struct SetsSettings {
  std::string preset = "practical";  ///< Or "paper", for the printed values.

  // Preprocessing.
  std::optional<double> keep{};         ///< The probability with which an edge survives thinning.
  std::optional<double> max_density{};  ///< Denser graphs are thinned to this.
  std::optional<bool> orient{};         ///< Give the edges random directions.

  // Initialisation.
  std::optional<std::int64_t> depth{};  ///< χ of (2.1).
  std::optional<double> slack{};        ///< The 1.01 of (2.24).

  // Iteration.
  std::optional<double> threshold{};        ///< The 10 of (2.8) and (2.22).
  std::optional<double> smoothing{};        ///< The standard deviation of W in (2.22) and (2.26).
  std::vector<std::int64_t> counts{};       ///< K₁, K₂, …, in place of (2.9).
  std::optional<double> varkappa{};         ///< ϰ of (2.9).
  std::optional<std::int64_t> rounds{};     ///< t*, in place of (2.23).
  std::optional<double> stop_power{};       ///< The power of log n in (2.23).
  std::optional<double> per_direction{};    ///< The 12 of (2.14).
  std::optional<double> band{};             ///< The half-width 0.1 of the intervals in (2.13).
  std::optional<double> band_share{};       ///< The ¾ of (2.13).
  std::optional<std::int64_t> resamples{};  ///< The most draws of β in one round.
  std::optional<bool> project{};            ///< Keep η in the subspace W of (2.17).
  std::optional<bool> measured{};  ///< Normalise by the sets as they are, not as predicted.

  // Finishing.
  std::optional<bool> all_rounds{};   ///< Add up (2.26) over the rounds, not only the last.
  std::optional<bool> membership{};   ///< Add membership of the first sets to (2.26).
  std::optional<bool> first_fit{};    ///< Pair by the rule of (2.26), not by likelihood.
  std::optional<double> fit_level{};  ///< The 1/100 of (2.26).
  std::optional<bool> algorithm_1{};  ///< Finish with Algorithm 1, not the shared seeded matching.
  std::optional<double> accept_count{};   ///< Δ of Algorithm 1.
  std::optional<double> release_count{};  ///< Δ/10 of Algorithm 1.
};

}  // namespace corrmatch
