// The small algebra of a round, (2.12) to (2.20): the signs β that make its sets, what is predicted
// of them, and the directions η in which their degrees are read.
#pragma once

#include <span>
#include <vector>

#include "engines/sets/parameters.hpp"
#include "engines/sets/round.hpp"

namespace corrmatch {
class Random;
}

namespace corrmatch::sets {

/// (2.7), with the sets' whole correlation.
Prediction predict_first(const Parameters& parameters);

/// (2.15) and (2.20), for the signs `beta` and the signal of the round before.
Prediction predict_next(const Parameters& parameters, const Matrix& beta,
                        std::span<const float> signal);

/// (2.13): the share of the eigenvalues that are within `band` · `centre` of `centre`.
double share_in_band(std::span<const float> values, double centre, double band);

/// Draws β, a row of signs for each of `count` sets, until Lemma 2.2 holds, and fills in the
/// prediction and the draws of `next`. If no draw satisfies the lemma, the nearest one stands.
Matrix draw_beta(const Parameters& parameters, std::span<const float> signal, int count,
                 Random& random, Round& next);

/// (2.17) to (2.19): fills in `eta` and `signal` of a round that has its prediction and its sets.
void choose_directions(const Parameters& parameters, std::span<const Round> earlier, Random& random,
                       Round& round);

}  // namespace corrmatch::sets
