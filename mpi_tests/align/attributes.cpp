// What the user knows of the vertices, through the library.
#include "support/attributes.hpp"

#include "model/constraint.hpp"
#include "support/catch.hpp"

namespace corrmatch::test {
namespace {

const Settings quick{.candidates = 2, .threads = 1};

std::string number_below(Vertex count, Vertex origin, std::size_t view) {
  return std::to_string(scramble(origin + 100'000 * view) % count);
}

/// The most rows from `u` on that can have a free partner which the constraint allows.
int most_pairs(const std::vector<Codes>& columns, Vertex size_a, Vertex u,
               std::vector<bool>& taken) {
  if (u == size_a) return 0;
  int best = most_pairs(columns, size_a, u + 1, taken);
  for (std::size_t v = 0; v < taken.size(); ++v) {
    const auto agrees = [&](const Codes& codes) {
      return codes[u] == codes[size_a + v] || codes[u] == no_code || codes[size_a + v] == no_code;
    };
    if (taken[v] || !std::ranges::all_of(columns, agrees)) continue;
    taken[v] = true;
    best = std::max(best, 1 + most_pairs(columns, size_a, u + 1, taken));
    taken[v] = false;
  }
  return best;
}

}  // namespace

TEST_CASE("attributes of every kind solve graphs that their edges do not") {
  Views views(1200, 7, 0.6);
  const int kind = GENERATE(0, 1, 2, 3);
  INFO("kind " << kind);
  if (kind == 0) views.embed("x", 8, 0.85);
  if (kind == 1) views.embed("x", 200, 0.4);
  if (kind == 2) {
    views.label("city", [](Vertex origin, std::size_t view) {
      return origin % 10 == 0 && view == 1 ? "" : number_below(200, origin, 0);
    });
  }
  if (kind == 3) {
    views.label("words", [](Vertex origin, std::size_t view) {
      std::string text;
      for (Vertex k = 0; k < 9; ++k)
        text.append(number_below(900, 9 * origin + k, k < 4 ? 0 : view)).push_back(' ');
      return text;
    });
  }
  views.label("noise", std::bind_front(number_below, 5));
  const Result result = match(views.input(), quick);
  CHECK(views.share_right(result) > 0.7);
  CHECK(result.judgement.verdict != Verdict::no_match);
  for (const AttributeFit& fit : result.attributes) CHECK((fit.nats > 0) == (fit.name != "noise"));
}

TEST_CASE("misleading attributes leave the match as it was, and prove nothing") {
  const double kept = GENERATE(0.95, 0.1);
  Views views(150, 12, kept);
  const Result plain = match(views.input(), quick);
  views.label("id", [](Vertex origin, std::size_t view) {
    return std::to_string((origin * (6 * view + 1) + view) % 150);
  });
  views.label("noise", std::bind_front(number_below, 3));
  const Result result = match(views.input(), quick);
  CHECK(result.rows == plain.rows);
  CHECK((result.judgement.verdict == Verdict::no_match) == (kept < 0.5));
}

TEST_CASE("attributes alone match graphs without edges") {
  Views views(30, 0, 1);
  views.embed("x", 6, 0.99);
  CHECK(views.share_right(match(views.input(), quick)) == 1);
}

TEST_CASE("a constraint pairs as many vertices as brute force does") {
  Random random(3, 0);
  for (int trial = 0; trial < 300; ++trial) {
    const Vertex size_a = 1 + random.below(6);
    std::vector<bool> taken(size_a + random.below(2));
    std::vector<Codes> columns(1 + random.below(2), Codes(size_a + taken.size()));
    for (Codes& codes : columns) std::ranges::generate(codes, [&] { return random.below(4) - 1; });
    const auto size_b = static_cast<Vertex>(taken.size());
    const Constraint constraint(size_a, size_b, columns);
    REQUIRE(size_a - constraint.stand_ins() == most_pairs(columns, size_a, 0, taken));

    Matching matching = random.permutation(size_b);
    matching.resize(size_a);
    matching = constraint.obey(matching, {});
    for (Vertex u = 0; u < size_a; ++u) {
      REQUIRE(std::ranges::count(matching, matching[u]) == 1);
      REQUIRE((matching[u] != no_vertex && constraint.allows(u, matching[u])));
    }
  }
}

TEST_CASE("partners agree on --same, also against the edges, and the rest are reported") {
  Views views(90, 12, 0.95);
  const auto side = [](Vertex origin, std::size_t view) {
    if (origin == 0) return view == 0 ? "only here" : "only there";
    return origin % 2 == 0 || (origin < 8 && view == 1) ? "left" : "right";
  };
  views.label("side", side);
  Settings settings = quick;
  settings.same = {"side"};
  settings.engine = GENERATE("auto", "dense", "grow", "guided");
  settings.alternatives = 2;
  const Result result = match(views.input(), settings);
  for (const auto& pairs : {result.rows, result.alternatives}) {
    for (const auto [u, v, score] : pairs)
      CHECK(std::string(side(views.origins[0][u], 0)) == side(views.origins[1][v], 1));
  }
  CHECK(result.rows.size() == 85);
  CHECK(std::max(result.partnerless_a.size(), result.partnerless_b.size()) == 5);
  CHECK(result.absent_a[std::ranges::find(views.origins[0], 0) - views.origins[0].begin()] == 1);
  if (settings.engine == "auto") CHECK(views.share_right(result) > 0.9);

  Input seeded = views.input();
  seeded.seeds = {{result.partnerless_a[0], result.partnerless_b[0]}};
  settings.same = {"colour"};
  CHECK_THROWS_WITH(match(seeded, settings), Catch::Contains("no vertex attribute 'colour'"));
}

TEST_CASE("shared names count only on request, and the edges overrule them") {
  Views views(200, 30, 0.5);
  views.label("name", [](Vertex origin, std::size_t view) {
    if (origin < 2) return "gene" + std::to_string(origin ^ view);
    return (origin < 120 || view == 0 ? "gene" : "orf") + std::to_string(origin);
  });
  for (Graph& graph : views.graphs) graph.names = std::exchange(graph.attributes, {})[0].texts;
  Settings settings = quick;
  CHECK(views.share_right(match(views.input(), settings)) < 0.5);
  settings.shared_names = true;
  const Result result = match(views.input(), settings);
  CHECK(views.share_right(result) > 0.9);
  REQUIRE(result.doubtful_names.size() == 2);
  for (const Pair pair : result.doubtful_names) CHECK(views.origins[0][pair.a] < 2);
}

TEST_CASE("absence is told apart from doubt about who a vertex is") {
  const Views views(400, 16, 1, 2, 0.8);
  const Result result = match(views.input(), {.threads = 1});
  for (const int side : {0, 1}) {
    double error = 0;
    const auto& absent = side == 0 ? result.absent_a : result.absent_b;
    for (Vertex u = 0; u < 320; ++u)
      error += std::abs(
          absent[u] +
          static_cast<double>(std::ranges::count(views.origins[1 - side], views.origins[side][u])) -
          1);
    CHECK(error < 5);
  }
  // No leaf of a star can be told from another, and none is absent.
  EdgeList star{.vertices = 30};
  for (Vertex leaf = 1; leaf < 30; ++leaf) star.edges.push_back({0, leaf});
  const Result twins = match({make_graph(star), make_graph(star)});
  CHECK(twins.rows[5].score < 0.1);
  CHECK(std::ranges::max(twins.absent_a) < 0.01);
}

}  // namespace corrmatch::test
