// The names and ranges of the settings of the `sets` engine.
#pragma once

#include <cstdint>
#include <vector>

#include "corrmatch/settings.hpp"

namespace corrmatch::sets {

/// The most sets in a round. The time of its eigendecompositions grows with the cube.
inline constexpr std::int64_t max_sets = 4096;
/// The most rounds, and the greatest depth χ. Both are far past the point where the signal is gone.
inline constexpr std::int64_t max_rounds = 32;
inline constexpr std::int64_t max_depth = 32;

/// Every field, by name.
std::vector<Setting> describe(SetsSettings& settings);

/// Throws `InputError` for a value out of range, or for two settings that exclude each other.
void validate(const SetsSettings& settings);

}  // namespace corrmatch::sets
