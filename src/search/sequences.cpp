#include "search/sequences.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "corrmatch/error.hpp"
#include "graph/rows.hpp"

namespace corrmatch::search {
namespace {

class Exhaustive final : public Engine {
 public:
  Exhaustive(const Algorithm& algorithm, const Problem& problem, const Settings& settings)
      : Engine(problem, settings),
        engine_(algorithm.create(problem, settings)),
        sequences_(problem, *settings.seed_length) {}

  std::vector<Candidate> next_round() override {
    // It bounds the records that a rank holds, and leaves 64 candidates for each of 1,024 ranks.
    constexpr std::int64_t longest_round = 1 << 16;
    std::vector<Candidate> round(std::min(sequences_.count() - planned_, longest_round));
    for (Candidate& candidate : round) candidate.seeds = sequences_[planned_++];
    return round;
  }
  Attempt run(const Candidate& candidate, Random& random) override {
    Attempt attempt = engine_->run(candidate, random);
    attempt.note.clear();
    return attempt;
  }

 private:
  std::unique_ptr<Engine> engine_;
  Sequences sequences_;
  std::int64_t planned_ = 0;
};

}  // namespace

Sequences::Sequences(const Problem& problem, std::int64_t length)
    : in_a_(by_degree(problem.a.skeleton, problem.seeds, &Pair::a)),
      in_b_(by_degree(problem.b.skeleton, problem.seeds, &Pair::b)) {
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

std::unique_ptr<Engine> exhaustive(const Algorithm& algorithm, const Problem& problem,
                                   const Settings& settings) {
  return std::make_unique<Exhaustive>(algorithm, problem, settings);
}

}  // namespace corrmatch::search
