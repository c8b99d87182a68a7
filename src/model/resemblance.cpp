#include "model/resemblance.hpp"

#include <bit>

#include "control/poll.hpp"
#include "graph/random.hpp"

namespace corrmatch {
namespace {

/// A pilot hides one vertex in so many, or in large graphs twice as many.
constexpr std::uint64_t hidden_every = 5;
constexpr Vertex large = 5000;
/// The edges of a network are not independent, so the next common one adds about this many nats.
constexpr float nats_in_network = 3;
constexpr double assumed_rho = 0.7;
/// Attributes that single out a partner say this many times more than that it is one of n.
constexpr double most_surplus = 50;
/// In nats, for a mean edge. Sampling noise stays far below it.
constexpr double least_assortativity = 0.1;

}  // namespace

Resemblance::Resemblance(const Problem& problem, std::shared_ptr<const Columns> columns,
                         Agreements agreements, bool pilot)
    : columns_(std::move(columns)),
      agreements_(std::move(agreements)),
      compare_(*columns_, agreements_),
      size_a_(problem.a.size()),
      hidden_every_(pilot ? hidden_every * (size_a_ > large ? 2 : 1) : 0),
      nats_per_edge_(std::max(Noise(problem.profile, assumed_rho).nats_per_edge, 1.0F)),
      penalty_(100 + 4 * static_cast<float>(problem.profile.a.greatest_degree *
                                            problem.objective.terms.size())),
      levels_(degree_levels(problem.a.skeleton)),
      rows_(size_a_) {
  if (!problem.profile.random) nats_per_edge_ = std::min(nats_per_edge_, nats_in_network);
  std::ranges::copy(degree_levels(problem.b.skeleton), std::back_inserter(levels_));
  nearest_ = find_nearest(*columns_, agreements_, levels_, free_vertices(size_a_, {}, &Pair::a),
                          free_vertices(problem.b.size(), {}, &Pair::b), 0);
  const auto& constraint = columns_->constraint;
  const double size = problem.b.size();
  const double stray = agreements_.stray;
  for (Vertex u = 0; u < size_a_; ++u) {
    const double choices = constraint ? constraint->choices(constraint->group(u)) : size;
    const double narrowing = size / choices;
    if (is_hidden(u) || !agreements_.any_used()) {
      rows_[u] = {0, static_cast<float>(narrowing), static_cast<float>(narrowing)};
      std::fill_n(&nearest_.partners[u * nearest_.width], nearest_.width, no_vertex);
      continue;
    }
    // Columns that say the same would count it twice, but then many partners have high ratios.
    const double factor = (1 - stray) * size / std::max(nearest_.others[u], choices);
    const double most = std::min(stray * narrowing + factor * compare_(u, u), most_surplus * size);
    rows_[u] = {factor, static_cast<float>(stray * narrowing), static_cast<float>(most)};
  }
  nearest_.others = std::vector<double>();
  measure_lifts(problem.a.skeleton, false);
  measure_lifts(problem.b.skeleton, true);
}

bool Resemblance::is_hidden(Vertex u) const {
  return is_pilot() && scramble(u + 1) % hidden_every_ == 0;
}

std::vector<ScoredPair> Resemblance::likeliest(std::span<const Vertex> rows,
                                               std::span<const Vertex> columns,
                                               std::uint64_t seed) const {
  const Nearest nearest = find_nearest(*columns_, agreements_, levels_, rows, columns, seed);
  std::vector<ScoredPair> pairs;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (is_hidden(rows[i])) continue;
    for (const Vertex v : nearest.of(i))
      pairs.push_back({rows[i], v, compare_(rows[i], size_a_ + v)});
  }
  sort_by_score(pairs);
  return pairs;
}

bool Resemblance::pins(const Adjacency& a, const Matching& matching) const {
  constexpr double least_lead = 20;
  constexpr double least_share = 0.3;
  double pinned = 0;
  for (Vertex u = 0; u < a.size(); ++u) {
    const double own = ratio(u, matching[u]);
    const auto comes_near = [&](Vertex v) {
      return v != matching[u] && least_lead * ratio(u, v) > own;
    };
    if (own > columns_->size_b / 2.0 && std::ranges::none_of(nominees(u), comes_near))
      pinned += a.degree(u);
  }
  return pinned > least_share * static_cast<double>(a.arcs());
}

std::uint64_t Resemblance::fingerprint(Vertex place) const {
  const Columns& table = *columns_;
  std::uint64_t hash = table.constraint ? table.constraint->group(place) : 0;
  const auto add = [&](float x) { hash = scramble(hash + std::bit_cast<std::uint32_t>(x)); };
  for (std::size_t k = 0; k < table.columns.size(); ++k) {
    if (!agreements_.columns[k].is_used()) continue;
    if (k < table.scalars) {
      add(table.value(place, k));
    } else {
      const Vectors& vectors = table.vectors[k - table.scalars];
      std::for_each_n(vectors.of(place), vectors.width, add);
    }
  }
  return hash;
}

std::size_t Resemblance::bin(Vertex first, Vertex second) const {
  const auto& constraint = columns_->constraint;
  if (constraint && !constraint->agree(constraint->group(first), constraint->group(second)))
    return 0;
  constexpr int least_power = -6;
  return std::clamp<int>(std::ilogb(compare_(first, second)) - least_power, 1, bins - 1);
}

// Random pairs are drawn in proportion to the degrees, whose part the judge knows already.
void Resemblance::measure_lifts(const Adjacency& graph, bool of_b) {
  const std::int64_t samples = std::min<std::int64_t>(graph.arcs(), 20'000);
  constexpr int random_each = 4;
  const Vertex first = of_b ? size_a_ : 0;
  std::array<double, bins> joined{};
  std::array<double, bins> expected{};
  Random random(0, 1);
  poll();
  for (std::int64_t sample = 0; sample < samples; ++sample) {
    const std::int64_t arc = sample * graph.arcs() / samples;
    const auto u = static_cast<Vertex>(std::ranges::upper_bound(graph.offsets, arc) -
                                       graph.offsets.begin() - 1);
    ++joined.at(bin(first + u, first + graph.targets[arc]));
    for (int k = 0; k < random_each; ++k) {
      const Vertex x = graph.targets[random.below(graph.arcs())];
      if (x != u) expected.at(bin(first + u, first + x)) += 1.0 / random_each;
    }
  }
  double information = -3.0 * bins;  // What chance could give.
  for (std::size_t k = 0; k < bins; ++k) {
    const double lift = (joined.at(k) + 1) / (expected.at(k) + 1);
    lifts_.at(of_b ? 1 : 0).at(k) = static_cast<float>(lift);
    information += joined.at(k) * std::log(lift);
  }
  assortative_ = assortative_ || information > least_assortativity * static_cast<double>(samples);
}

Problem with_attributes(Problem problem, std::shared_ptr<const Columns> columns,
                        Agreements agreements, bool pilot) {
  if (!columns || (!columns->constraint && !agreements.any_used())) return problem;
  const auto source =
      std::make_shared<Resemblance>(problem, std::move(columns), std::move(agreements), pilot);
  if (source->is_assortative()) problem.profile.like_model = false;
  problem.prior.attributes = source;
  problem.prior.evidence.add(source);
  return problem;
}

Matching obeying(const Problem& problem, Matching matching) {
  const auto& attributes = problem.prior.attributes;
  if (!attributes || !attributes->columns().constraint) return matching;
  matching = attributes->columns().constraint->obey(std::move(matching), problem.seeds);
  // Seeds with gaps may have used up a partner. The rows that this leaves over are not reported.
  const std::vector<Vertex> free = free_vertices(problem.b.size(), pairs_of(matching), &Pair::b);
  auto next = free.begin();
  for (Vertex& v : matching) v = v == no_vertex ? *next++ : v;
  return matching;
}

std::vector<float> degree_levels(const Adjacency& graph) {
  std::vector<float> levels(graph.size());
  double mean = 0;
  double square = 0;
  for (Vertex u = 0; u < graph.size(); ++u) {
    const double level = levels[u] = std::log1p(static_cast<float>(graph.degree(u)));
    mean += level / graph.size();
    square += level * level / graph.size();
  }
  const double deviation = std::sqrt(std::max(square - mean * mean, 0.01));
  for (float& level : levels) level = static_cast<float>((level - mean) / deviation);
  return levels;
}

}  // namespace corrmatch
