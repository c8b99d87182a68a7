#pragma once

#include "corrmatch/communicator.hpp"

namespace corrmatch::test {

/// All the ranks of the test. Tests use CHECK, because a rank that left a test early would leave
/// the others waiting.
Communicator& world();

}  // namespace corrmatch::test
