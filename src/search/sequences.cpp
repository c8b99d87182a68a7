#include "search/sequences.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "corrmatch/error.hpp"

namespace corrmatch::search {
namespace {

std::vector<Vertex> unseeded_by_degree(const Adjacency& graph, const std::vector<Pair>& seeds,
                                       Vertex Pair::*side) {
  std::vector<Vertex> vertices(graph.size());
  std::iota(vertices.begin(), vertices.end(), 0);
  for (const Pair& seed : seeds) vertices[seed.*side] = no_vertex;
  std::erase(vertices, no_vertex);
  std::stable_sort(vertices.begin(), vertices.end(),
                   [&](Vertex u, Vertex v) { return graph.degree(u) > graph.degree(v); });
  return vertices;
}

class Exhaustive final : public Engine {
 public:
  Exhaustive(std::unique_ptr<Engine> engine, Sequences sequences)
      : engine_(std::move(engine)), sequences_(std::move(sequences)) {}

  std::int64_t begin_round(const Context& /*context*/) override {
    return std::exchange(begun_, true) ? 0 : sequences_.count();
  }
  Candidate candidate(std::int64_t position) const override {
    return {.seeds = sequences_[position]};
  }
  Attempt run(const Candidate& candidate, const Context& context) override {
    Attempt attempt = engine_->run(candidate, context);
    attempt.note.clear();
    return attempt;
  }

 private:
  std::unique_ptr<Engine> engine_;
  Sequences sequences_;
  bool begun_ = false;
};

}  // namespace

Sequences::Sequences(const Problem& problem, std::int64_t length)
    : in_a_(unseeded_by_degree(problem.a.skeleton, problem.seeds, &Pair::a)),
      in_b_(unseeded_by_degree(problem.b.skeleton, problem.seeds, &Pair::b)) {
  in_a_.resize(length);
  const auto n = static_cast<double>(in_b_.size());
  const double digits =
      (std::lgamma(n + 1) - std::lgamma(n + 1 - static_cast<double>(length))) / std::log(10);
  if (digits > 62 * std::log10(2)) {
    throw InputError(fmt::format(
        "--exhaustive with --seed-length {} has {:.2f}e{:.0f} sequences, and the limit is 4.61e18",
        length, std::pow(10, digits - std::floor(digits)), std::floor(digits)));
  }
  for (std::int64_t k = 0; k < length; ++k) count_ *= std::ssize(in_b_) - k;
}

std::vector<Pair> Sequences::operator[](std::int64_t index) const {
  std::vector<Pair> sequence;
  std::vector<std::int64_t> used;  // Positions in `in_b_`, sorted.
  for (const Vertex u : in_a_) {
    const std::int64_t choices = std::ssize(in_b_) - std::ssize(used);
    std::int64_t position = index % choices;
    index /= choices;
    auto next = used.begin();
    for (; next != used.end() && *next <= position; ++next) ++position;
    used.insert(next, position);
    sequence.push_back({u, in_b_[position]});
  }
  return sequence;
}

std::unique_ptr<Engine> exhaustive(std::unique_ptr<Engine> engine, Sequences sequences) {
  return std::make_unique<Exhaustive>(std::move(engine), std::move(sequences));
}

}  // namespace corrmatch::search
