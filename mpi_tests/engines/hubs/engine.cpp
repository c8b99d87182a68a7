// The half of `grow` for networks with hubs.
#include "support/catch.hpp"
#include "support/instances.hpp"
#include "support/matches.hpp"

using namespace corrmatch;
using namespace corrmatch::test;

TEST_CASE("grow matches a network with hubs") {
  const Instance pair = noisy_copies(graph_with_hubs(6000, 5, 5), 0.9, 0.9, 5);
  const Result result = match({pair.a, pair.b}, {.engine = "grow", .threads = 1});
  CHECK(right(result, pair) > 0.97);
  CHECK(result.engine == "grow");
}
