// The trace of the `sets` engine, for `trace` and for `match --trace`.
#pragma once

#include <string>
#include <vector>

#include "corrmatch/match.hpp"

namespace corrmatch::cli {

/// Runs the user's seeds and then `guessed`, which is `Result::seeds` after a match, and describes
/// each round. `truth` may be empty. Throws `InputError` when the engine cannot run.
std::string trace_text(const Input& input, const Settings& settings,
                       const std::vector<Pair>& guessed, const Matching& truth);

/// The same figures, with the whole spectra.
std::string trace_json(const Input& input, const Settings& settings,
                       const std::vector<Pair>& guessed, const Matching& truth);

}  // namespace corrmatch::cli
