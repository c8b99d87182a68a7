// The profile, the prior and the objective, and that engines follow them with no code of their own.
#include <cmath>

#include "model/closure.hpp"
#include "model/prior_fit.hpp"
#include "refine/refine.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/inputs.hpp"

using namespace corrmatch;
using namespace corrmatch::test;

namespace {

/// Evidence that is computed and never stored: each vertex has one of some colours.
class Colours final : public PairSource {
 public:
  Colours(Matching truth, Vertex count)
      : owners_(inverse(truth, static_cast<Vertex>(truth.size()))),
        truth_(std::move(truth)),
        count_(count) {}

  float score(Vertex u, Vertex v) const override {
    return u % count_ == owners_[v] % count_ ? 1 : 0;
  }
  void nominate(Vertex u, std::vector<Vertex>& partners) const override {
    for (Vertex x = u % count_; x < std::ssize(truth_); x += count_) partners.push_back(truth_[x]);
    std::sort(partners.begin(), partners.end());
  }

 private:
  Matching owners_;
  Matching truth_;
  Vertex count_;
};

double best_of_opening(const Algorithm& algorithm, const Task& task) {
  const Settings settings;
  const auto engine = algorithm.create(task.problem, settings);
  double best = 0;
  for (const Candidate& candidate : engine->next_round()) {
    const Matching rough = attempt(*engine, candidate).matching;
    if (!rough.empty())
      best = std::max(best, share_right(refine::seeded_matching(task.problem, rough), task.truth));
  }
  return best;
}

}  // namespace

TEST_CASE("the profile tells the model's graphs from networks") {
  const auto profile = [](const Instance& pair) { return Task(pair).problem.profile; };
  const Profile model = profile(correlated_pair(2000, 10, 0.8, 1));
  CHECK((model.like_model && model.without_hubs));
  CHECK(model.a.dispersion == Approx(1).margin(0.1));
  CHECK(profile(random_pair("regular", 500, 6, 0.9, 1)).like_model);
  CHECK_FALSE(profile(random_pair("blocks", 400, 40, 0.9, 1)).random);
  const Profile network = profile(noisy_copies(graph_with_hubs(2000, 5, 1), 0.9, 0.9, 1));
  CHECK_FALSE((network.random || network.without_hubs));
  const Profile unequal =
      make_problem({correlated_pair(500, 10, 1, 1).a, correlated_pair(900, 10, 1, 1).a}).profile;
  CHECK((unequal.random && !unequal.like_model));
}

TEST_CASE("a common edge has the odds ratio of the model's table of two edges") {
  const Profile profile = Task(correlated_pair(400, 80, 1, 1)).problem.profile;
  const double q = profile.b.density;
  const double rho = 0.6;
  CHECK(Noise(profile, rho).common_edge == Approx(rho / (q * (1 - q) * (1 - rho) * (1 - rho))));
}

TEST_CASE("the prior gives the same by pair, by row and within a part") {
  Random random(1, 0);
  Input input = random_input(20, 30, 0.2, scored, random);
  input.start = {{3, 4, 0.5}};
  const Problem problem = make_problem(input);
  CHECK(problem.prior.log_odds(3, 4, {0}) == Approx(std::log(16)));
  const std::vector<Vertex> rows{7, 3, 11};
  const std::vector<Vertex> columns = random.permutation(30);
  const Problem part = subproblem(problem, rows, columns);
  for (Vertex i = 0; i < 3; ++i) {
    std::vector<float> row(30);
    problem.prior.add_log_odds(rows[i], {2}, row);
    for (Vertex j = 0; j < 30; ++j) CHECK(part.prior.log_odds(i, j, {2}) == row[columns[j]]);
  }
}

TEST_CASE("evidence that leaves k of n partners gains at most log(n / k)") {
  Task task(correlated_pair(200, 4, 0.5, 1));
  task.problem.prior.evidence.add(std::make_shared<Colours>(task.truth, 20));
  CHECK(fit_prior(task.problem, task.truth).gain(17) == Approx(std::log(20)).margin(0.01));
}

TEST_CASE("every engine learns of a new kind of evidence") {
  using namespace algorithms;
  Task task(random_pair("regular", 300, 6, 0.6, 1));
  Task informed = task;
  informed.problem.prior.evidence.add(std::make_shared<Colours>(task.truth, 150));
  for (const Algorithm* algorithm : {&anneal, &dense, &hubs, &sparse, &sprout}) {
    CHECK(best_of_opening(*algorithm, task) < 0.1);
    CHECK(best_of_opening(*algorithm, informed) > 0.8);
  }
}

TEST_CASE("a new objective is other terms") {
  // The skeleton is a ring, and only a second term tells its vertices apart.
  EdgeList ring{.vertices = 80};
  for (Vertex u = 0; u < 80; ++u) ring.edges.push_back({u, (u + 1) % 80});
  Task task(noisy_copies(make_graph(ring), 1, 1, 1));
  const Instance other = noisy_copies(graph_with_hubs(80, 3, 1), 1, 1, 1);
  EdgeList renamed = edge_list(other.a);
  for (auto& [from, to] : renamed.edges) from = task.truth[from], to = task.truth[to];
  task.problem.objective.terms.push_back({other.a.skeleton, make_graph(renamed).skeleton});
  CHECK(worth(task.problem, task.truth).objective == 80 + other.a.edges());
  CHECK(best_of_opening(algorithms::anneal, task) == 1);
}

TEST_CASE("the weights' power is a setting") {
  const Graph path = make_graph({.vertices = 3, .edges = {{0, 1}, {1, 2}}, .weights = {1, 49}});
  const auto ratio = [&](double power) {
    const Adjacency rows = make_problem({path, path}, power).objective.terms[0].a;
    return rows.weights[3] / rows.weights[0];
  };
  CHECK(ratio(0.5) == Approx(7).epsilon(0.01));
  CHECK(ratio(1) == Approx(49).epsilon(0.01));
}

TEST_CASE("sampling finds no squares in a graph that has none") {
  // Two levels of a tree, with more children than are sampled.
  corrmatch::EdgeList tree{.vertices = 1 + 70 + 70 * 70};
  for (corrmatch::Vertex u = 1; u < tree.vertices; ++u) tree.edges.push_back({u, (u - 1) / 70});
  const corrmatch::Adjacency graph = corrmatch::make_graph(tree).skeleton;
  corrmatch::Closure closure(graph);
  for (corrmatch::Vertex u = 1; u <= 70; ++u) {
    closure.turn_to(u);
    CHECK(closure.by_square(0) == 0);
  }
}
