// Driving an engine without the search.
#pragma once

#include <stdexcept>

#include "engines/engine.hpp"

namespace corrmatch::test {

inline Attempt attempt(Engine& engine, const Candidate& candidate = {}) {
  Random random(1, 0);
  return engine.run(candidate, random);
}

/// A candidate that stops being wanted at this call of `poll`.
inline void cut_short(Engine& engine, const Candidate& candidate, int polls) {
  const Polling polling([&] {
    if (--polls == 0) throw std::runtime_error("no longer wanted");
    return false;
  });
  attempt(engine, candidate);
}

}  // namespace corrmatch::test
