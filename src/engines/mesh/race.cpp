#include "engines/mesh/race.hpp"

#include "engines/mesh/patch.hpp"
#include "graph/rows.hpp"
#include "numeric/steps.hpp"

namespace corrmatch::mesh {
namespace {

constexpr std::size_t first_size = 8;
constexpr std::size_t growth = 3;
constexpr std::size_t selection = 4;
/// A patch of this size cannot fit by chance.
constexpr std::size_t last_size = 600;
/// Neighbours of a root's partner that are tried: the likeliest.
constexpr std::size_t most_seconds = 6;

struct Guess {
  std::array<Pair, 2> pairs;
  double fit = 0;
};

void add_guesses(const Problem& problem, const Likeness& likeness, Pair root,
                 std::vector<Guess>& guesses) {
  const auto around = problem.a.skeleton.neighbours(root.a);
  if (around.empty()) return;
  const Vertex x =
      std::ranges::max(around, {}, [&](Vertex u) { return problem.a.skeleton.degree(u); });
  std::vector<ScoredPair> seconds;
  for (const Vertex y : problem.b.skeleton.neighbours(root.b))
    seconds.push_back({x, y, likeness(x, y)});
  sort_by_score(seconds);
  seconds.resize(std::min(seconds.size(), most_seconds));
  for (const ScoredPair& second : seconds) guesses.push_back({{root, {second.a, second.b}}});
}

}  // namespace

std::vector<Pair> race(const Problem& problem, const Likeness& likeness,
                       std::span<const ScoredPair> roots) {
  std::vector<Guess> guesses;
  for (const ScoredPair& root : roots) add_guesses(problem, likeness, {root.a, root.b}, guesses);
  if (guesses.empty()) return {};
  std::vector<Patch> patches(omp_get_max_threads(), Patch(problem, likeness));
  std::size_t size = first_size;
  for (;; size *= growth) {
    const auto step = static_cast<std::int64_t>(last_size / size + 1);
    numeric::in_steps(0, std::ssize(guesses), step, [&](std::int64_t first, std::int64_t last) {
      Patch& patch = patches[omp_get_thread_num()];
      for (Guess& guess : std::span(guesses).subspan(first, last - first)) {
        patch.begin(guess.pairs);
        patch.grow(size);
        guess.fit = patch.fit();
      }
    });
    std::ranges::stable_sort(guesses, std::greater(), &Guess::fit);
    guesses.resize(guesses.size() / selection + 1);
    if (size >= std::min<std::size_t>(last_size, problem.a.size())) break;
  }
  patches[0].begin(guesses[0].pairs);
  patches[0].grow(size);
  return pairs_of(patches[0].matching());
}

}  // namespace corrmatch::mesh
