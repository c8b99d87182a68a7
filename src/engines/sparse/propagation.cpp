// Threads share out a batch of vertices with no edge between them, so no two touch one message.
#include "engines/sparse/propagation.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <new>

#include "control/poll.hpp"

namespace corrmatch::sparse {
namespace {

/// Hints are not evidence, so they are withdrawn once the messages carry them.
constexpr int hinted_sweeps = 3;
/// The arcs whose vertices each thread visits between two calls of `poll`: a few milliseconds.
constexpr std::size_t arcs_per_poll = 1024;
/// Lists are scaled about this often in a sweep. Clustered graphs have many tiny batches.
constexpr std::size_t list_scalings = 8;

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

void Propagation::visit(std::span<const Vertex> vertices, std::span<Worker> workers) {
  auto* lists = std::get_if<Shortlists>(&messages_);
  auto* all_pairs = std::get_if<AllPairs>(&messages_);
  std::atomic<bool> out_of_memory = false;
#pragma omp parallel for schedule(dynamic) num_threads(workers.size()) if (workers.size() > 1)
  for (const Vertex u : vertices) {
    Worker& worker = workers[workers.size() > 1 ? omp_get_thread_num() : 0];
    try {
      if (lists != nullptr) {
        lists->visit(u, premises_, worker.space, worker.scratch);
      } else {
        all_pairs->visit(u, premises_, worker.space);
      }
    } catch (const std::bad_alloc&) {
      out_of_memory = true;
    }
  }
  if (out_of_memory) throw std::bad_alloc();
}

void Propagation::sweep(std::span<Worker> workers) {
  premises_.with_hints = sweeps_++ < hinted_sweeps;
  std::size_t unsettled = 0;
  for (const std::vector<Vertex>& batch : model_->batches) {
    for (auto first = batch.begin(), last = first; first != batch.end(); first = last) {
      for (std::size_t arcs = 0; last != batch.end() && arcs < arcs_per_poll * workers.size();) {
        arcs += 1 + model_->a.degree(*last++);
      }
      poll();
      visit({first, last}, workers);
    }
    unsettled += batch.size();
    if (std::holds_alternative<AllPairs>(messages_) || &batch == &model_->batches.back() ||
        unsettled * list_scalings >= premises_.known.size()) {
      settle();
      unsettled = 0;
    }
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
      if (v == no_vertex || premises_.known[u] != no_vertex || premises_.taken[v]) continue;
      pairs.push_back({u, v, belief});
    }
  }
  sort_by_score(pairs);
  return pairs;
}

Matching Propagation::best_guess() const {
  Matching matching = premises_.known;
  for (const Pair pair : first_come(likely_pairs(), model_->a.size(), model_->b.size()))
    matching[pair.a] = pair.b;
  return matching;
}

}  // namespace corrmatch::sparse
