// The vector kernels of belief propagation. Each lane holds one possible partner v of a vertex u.
#pragma once

#include <cstdint>
#include <span>

namespace corrmatch::sparse {

/// Floats in a vector of this processor.
int lanes();

/// `lanes()` partners side by side. In a row of messages, the y-th arc of the partner in lane l is
/// at `offset + y * lanes() + l`. Lanes with fewer than `degree` arcs are padded with zeros.
struct Group {
  std::int32_t offset = 0;
  std::int32_t degree = 0;
};

/// The floats of scratch that `sum_matchings` needs.
std::size_t scratch_size(std::size_t rows, std::size_t greatest_degree);

/// `rows[x]` holds the weights of pairing u's x-th arc with each arc of each partner. Sets
/// `log_sums` to the logarithm of the sum, over the partial matchings of u's arcs with a partner's,
/// of the product of their weights, in the Bethe approximation. Each weight is replaced by its
/// cavity: the share of that sum that leaves both of its arcs unmatched.
void sum_matchings(std::span<float* const> rows, std::span<const Group> groups, float* scratch,
                   float* log_sums);

/// Of whole vectors.
float greatest(std::span<const float> values);

/// Replaces a field of log weights, in whole vectors, by weights divided by the greatest. Returns
/// the logarithm of that one.
float exponentiate(std::span<float> field);

/// The chance that a partner is right, were one pair of arcs absent: o / (1 + o), where
/// o = gain · cavity · belief / max(1 − belief, least_doubt).
void to_messages(const float* cavities, std::span<const Group> groups, const float* beliefs,
                 float least_doubt, float gain, float* messages);

/// out[i] = scale · source[index[i]] · factors[i], in whole vectors. `factors` may be `out`.
void gather(const float* source, std::span<const std::int32_t> index, float scale,
            const float* factors, float* out);

}  // namespace corrmatch::sparse
