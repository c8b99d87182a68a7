#include "judge/symmetry.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "control/poll.hpp"
#include "graph/random.hpp"
#include "graph/rows.hpp"
#include "model/labels.hpp"
#include "model/resemblance.hpp"

namespace corrmatch::judge {
namespace {

/// Refinement may read this many arcs, and each arc `passes` times more. Only long paths need more.
constexpr std::int64_t least_work = 20'000'000;
constexpr std::int64_t passes = 16;
/// Colours are first compared after this many rounds, when a random graph's nearly all differ.
constexpr int blind_rounds = 3;
/// Fewer vertices than this are not worth waking threads for.
constexpr std::int64_t parallel_vertices = 4096;
/// Vertices ahead whose slots of the hash table are fetched.
constexpr std::size_t lookahead = 16;

/// In random graphs with more than `large` vertices, one with `rigid_degree` common edges is
/// practically never symmetric, and refining it would be most of the judge's time.
constexpr Vertex large = 10'000;
constexpr Vertex rigid_degree = 5;

using Colours = std::vector<std::uint64_t>;

/// A vertex that no symmetry may move has this colour at first.
constexpr std::uint64_t pinned = 0;

/// `label(arc)` is odd, or 0 for an arc to ignore.
template <class Label>
class Refinement {
 public:
  Refinement(const Adjacency& graph, const Label& label, Colours colours)
      : graph_(graph), label_(label), colours_(std::move(colours)), names_(graph.size()) {
    std::iota(names_.begin(), names_.end(), 0);
    for (Vertex u = 0; u < graph.size(); ++u) {
      if (colours_[u] == pinned) {
        colours_[u] = scramble(u + 2);
      } else {
        tied_.push_back(u);
      }
    }
    for (int round = 1; round < blind_rounds; ++round) recolour();
    settle();
  }

  /// For each vertex, the first of its orbit.
  std::vector<Vertex> orbits() && {
    // Refinement says nothing of a regular graph. If singling out different vertices of a cell
    // leads to different colours, the cell is no orbit, and those finer colours are the answer.
    std::vector<Vertex> cell = largest_cell();
    if (2 * std::ssize(cell) < graph_.size() || cell.size() < 2) return std::move(names_);
    Refinement first = singling_out(cell.front());
    const bool alike = first.signature() == singling_out(cell.back()).signature();
    return std::move(alike ? names_ : first.names_);
  }

 private:
  void recolour() {
    poll();
    Colours next(tied_.size());
#pragma omp parallel for if (std::ssize(tied_) > parallel_vertices)
    for (std::size_t i = 0; i < tied_.size(); ++i) {
      const Vertex u = tied_[i];
      std::uint64_t sum = scramble(colours_[u]);
      for (auto arc = graph_.offsets[u]; arc < graph_.offsets[u + 1]; ++arc) {
        sum += colours_[graph_.targets[arc]] * label_(arc);
      }
      next[i] = scramble(sum);
    }
    for (std::size_t i = 0; i < tied_.size(); ++i) {
      colours_[tied_[i]] = next[i];
      work_ += graph_.degree(tied_[i]) + 1;
    }
  }

  /// Names the cells, and drops the vertices that are alone. Returns whether a cell split.
  bool split() {
    const std::size_t mask = std::bit_ceil(2 * tied_.size() + 1) - 1;
    std::vector<Vertex> firsts(mask + 1, no_vertex);
    std::vector<bool> shared(graph_.size());
    bool changed = false;
    for (std::size_t i = 0; i < tied_.size(); ++i) {
      __builtin_prefetch(
          &firsts[colours_[tied_[std::min(i + lookahead, tied_.size() - 1)]] & mask]);
      const Vertex u = tied_[i];
      std::size_t slot = colours_[u] & mask;
      while (firsts[slot] != no_vertex && colours_[firsts[slot]] != colours_[u]) {
        slot = (slot + 1) & mask;
      }
      if (firsts[slot] == no_vertex) {
        firsts[slot] = u;
      } else {
        shared[u] = shared[firsts[slot]] = true;
      }
      changed |= names_[u] != firsts[slot];
      names_[u] = firsts[slot];
    }
    std::erase_if(tied_, [&](Vertex u) { return !shared[u]; });
    work_ += graph_.size() / 64;
    return changed;
  }

  void settle() {
    work_ = 0;
    do {
      recolour();
    } while (split() && !tied_.empty() && work_ < least_work + passes * graph_.arcs());
  }

  std::vector<Vertex> largest_cell() const {
    if (2 * std::ssize(tied_) < graph_.size()) return {};
    std::vector<Vertex> sizes(graph_.size());
    for (const Vertex u : tied_) ++sizes[names_[u]];
    const auto name = std::ranges::max_element(sizes) - sizes.begin();
    std::vector<Vertex> cell = tied_;
    std::erase_if(cell, [&](Vertex u) { return names_[u] != name; });
    return cell;
  }

  Refinement singling_out(Vertex u) const {
    Refinement copy = *this;
    copy.colours_[u] = scramble(colours_[u] + 1);
    copy.settle();
    return copy;
  }

  std::uint64_t signature() const {
    return std::accumulate(colours_.begin(), colours_.end(), std::uint64_t{0});
  }

  const Adjacency& graph_;
  const Label& label_;
  Colours colours_;
  std::vector<Vertex> tied_;  ///< The vertices that share their colour, in order.
  std::vector<Vertex> names_;
  std::int64_t work_ = 0;
};

/// A symmetry must keep the user's seeds, scores and attributes.
Colours first_colours(const Overlay& overlay, const Weighing& whole, bool of_b) {
  const Problem& problem = overlay.problem;
  Colours colours((of_b ? problem.b : problem.a).size(), scramble(1));
  const Resemblance* attributes = problem.prior.attributes.get();
  for (Vertex u = 0; u < std::ssize(colours) && attributes != nullptr; ++u)
    colours[u] += scramble(attributes->fingerprint(of_b ? problem.a.size() + u : u));
  const PairScores evidence = problem.prior.evidence.without(attributes);
  std::vector<Vertex> partners;
  for (Vertex u = 0; u < problem.a.size() && !evidence.empty(); ++u) {
    partners.clear();
    evidence.nominate(u, partners);
    for (const Vertex v : partners) {
      const std::uint64_t other = of_b ? u : v;
      const auto score = std::bit_cast<std::uint32_t>(evidence.score(u, v));
      if (score != 0) colours[of_b ? v : u] += scramble(other << 32 | score);
    }
  }
  const bool large_model = overlay.like_model() && problem.a.size() > large;
  for (Vertex u = 0; u < problem.a.size(); ++u) {
    if (overlay.given[u] || (large_model && whole.common[u] >= rigid_degree)) {
      colours[of_b ? overlay.matching[u] : u] = pinned;
    }
  }
  return colours;
}

std::vector<Vertex> own_orbits(const Overlay& overlay, const Weighing& whole, bool of_b) {
  const Adjacency& graph = (of_b ? overlay.problem.b : overlay.problem.a).skeleton;
  const auto labels = exact_labels(overlay.problem, of_b);
  const auto label = [&](std::size_t arc) { return labels.empty() ? 1 : labels[arc] | 1; };
  return Refinement(graph, label, first_colours(overlay, whole, of_b)).orbits();
}

/// Rows with no common edge are left to the sampler, which sees when a swap would gain some.
std::vector<Vertex> common_orbits(const Overlay& overlay, const Weighing& whole) {
  const auto label = [&](std::size_t arc) { return std::uint64_t{overlay.image[arc] >= 0}; };
  Colours colours = first_colours(overlay, whole, false);
  for (std::size_t u = 0; u < colours.size(); ++u) {
    if (whole.common[u] == 0) colours[u] = pinned;
  }
  return Refinement(overlay.problem.a.skeleton, label, std::move(colours)).orbits();
}

/// Carries the orbits of the rows over to their partners.
std::vector<Vertex> carried(const Overlay& overlay, const std::vector<Vertex>& orbits) {
  std::vector<Vertex> names(overlay.problem.b.size());
  std::iota(names.begin(), names.end(), 0);
  for (std::size_t u = 0; u < orbits.size(); ++u) {
    names[overlay.matching[u]] = overlay.matching[orbits[u]];
  }
  return names;
}

}  // namespace

Peers::Peers(const Overlay& overlay, const Weighing& whole)
    : kinds_(overlay.matching.size()), names_(kinds_.size()), counts_(kinds_.size()) {
  const Problem& problem = overlay.problem;
  orbits_.push_back(own_orbits(overlay, whole, true));
  orbits_.push_back(carried(overlay, own_orbits(overlay, whole, false)));
  if (problem.plain()) orbits_.push_back(carried(overlay, common_orbits(overlay, whole)));
  for (std::size_t kind = 0; kind < orbits_.size(); ++kind) {
    std::vector<Vertex> sizes(problem.b.size());
    for (const Vertex name : orbits_[kind]) ++sizes[name];
    for (std::size_t u = 0; u < kinds_.size(); ++u) {
      const Vertex name = orbits_[kind][overlay.matching[u]];
      if (sizes[name] <= counts_[u]) continue;
      kinds_[u] = kind;
      names_[u] = name;
      counts_[u] = sizes[name];
    }
  }
}

void Peers::equalise(std::vector<float>& values) const {
  for (std::size_t kind = 0; kind < orbits_.size(); ++kind) {
    std::vector<double> sums(orbits_[kind].size());
    std::vector<Vertex> rows(sums.size());
    const auto shares = [&](std::size_t u) { return counts_[u] > 1 && kinds_[u] == kind; };
    for (std::size_t u = 0; u < values.size(); ++u) {
      if (!shares(u)) continue;
      sums[names_[u]] += values[u];
      ++rows[names_[u]];
    }
    for (std::size_t u = 0; u < values.size(); ++u) {
      if (shares(u)) values[u] = sums[names_[u]] / rows[names_[u]];
    }
  }
}

Adjacency Peers::lists(Vertex most) const {
  std::vector<Adjacency> members;
  members.reserve(orbits_.size());
  for (const auto& names : orbits_) {
    members.push_back(make_rows(static_cast<Vertex>(names.size()), false, [&](const auto& emit) {
      for (Vertex y = 0; y < std::ssize(names); ++y) emit(names[y], y, 1);
    }));
  }
  return make_rows(static_cast<Vertex>(kinds_.size()), false, [&](const auto& emit) {
    for (Vertex u = 0; u < std::ssize(kinds_); ++u) {
      const auto all = members[kinds_[u]].neighbours(names_[u]);
      for (const Vertex y : all.first(std::min(most, counts_[u]))) emit(u, y, 1);
    }
  });
}

}  // namespace corrmatch::judge
