// Threads share out a batch of vertices with no edge between them, so no two touch one message.
#include "engines/sparse/propagation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace corrmatch::sparse {
namespace {

/// The soft start is a hint and not evidence, so it is withdrawn once the messages carry it.
constexpr int start_sweeps = 3;
/// Visits by each thread between two calls of `poll`: a few milliseconds.
constexpr std::size_t visits_per_poll = 128;

}  // namespace

Propagation::Propagation(const Model& model, Messages messages)
    : model_(&model),
      messages_(std::move(messages)),
      premises_{Matching(model.a.size(), no_vertex), std::vector<bool>(model.b.size())} {
  for (const Pair seed : model.problem.seeds) assume(seed);
  settle();
}

void Propagation::assume(Pair pair) {
  if (premises_.known[pair.a] != no_vertex || premises_.taken[pair.b]) return;
  premises_.known[pair.a] = pair.b;
  premises_.taken[pair.b] = true;
}

void Propagation::settle() {
  std::visit([&](auto& messages) { messages.settle(premises_); }, messages_);
}

Guesses Propagation::guesses(Vertex u) const {
  return std::visit([&](const auto& messages) { return messages.guesses(u); }, messages_);
}

void Propagation::sweep(std::span<Worker> workers, const std::function<void()>& poll) {
  premises_.with_start = sweeps_++ < start_sweeps;
  const auto visit = [&](Vertex u, Worker& worker) {
    if (auto* lists = std::get_if<Shortlists>(&messages_)) {
      lists->visit(u, premises_, worker.desk, worker.notes);
    } else {
      std::get<AllPairs>(messages_).visit(u, premises_, worker.desk);
    }
  };
  const std::size_t threads = workers.size();
  for (const std::vector<Vertex>& batch : model_->batches) {
    for (std::size_t first = 0; first < batch.size(); first += visits_per_poll * threads) {
      poll();
      const std::size_t last = std::min(first + visits_per_poll * threads, batch.size());
#pragma omp parallel for schedule(static) if (threads > 1)
      for (std::size_t thread = 0; thread < threads; ++thread) {
        for (auto i = first + thread; i < last; i += threads) visit(batch[i], workers[thread]);
      }
    }
    settle();
  }
}

double Propagation::certainty() const {
  double sum = 0;
  for (Vertex u = 0; u < model_->a.size(); ++u) {
    sum += std::visit([&](const auto& messages) { return messages.greatest_belief(u); }, messages_);
  }
  return sum / model_->a.size();
}

std::vector<ScoredPair> Propagation::likely_pairs() const {
  std::vector<ScoredPair> pairs;
  for (Vertex u = 0; u < model_->a.size(); ++u) {
    for (const auto [v, belief] : guesses(u).best) {
      if (v != no_vertex && premises_.known[u] == no_vertex && !premises_.taken[v])
        pairs.push_back({u, v, belief});
    }
  }
  std::stable_sort(pairs.begin(), pairs.end(),
                   [](const ScoredPair& x, const ScoredPair& y) { return x.score > y.score; });
  return pairs;
}

Matching Propagation::best_guess() const {
  Matching matching = premises_.known;
  std::vector<bool> used = premises_.taken;
  for (const ScoredPair& pair : likely_pairs()) {
    if (matching[pair.a] != no_vertex || used[pair.b]) continue;
    matching[pair.a] = pair.b;
    used[pair.b] = true;
  }
  return matching;
}

}  // namespace corrmatch::sparse
