// An edge (u, x) of A is one of B with the probability s, and otherwise arose by the degrees. So x
// multiplies the likelihood of the partner v by 1 − s + s · Σ belief(x, y) / chance(v, y), over the
// neighbours y of v. That is 1 on average, and so where x knows nothing.
#include "engines/guided/visit.hpp"

#include <cmath>
#include <numeric>

#include "graph/random.hpp"

namespace corrmatch::guided {
namespace {

/// A neighbour nominates at most so many partners, and all of them at most the next. The others
/// only vote on the partners that are nominated, or on the last number of those.
constexpr Vertex most_from_one = 1000;
constexpr std::size_t most_votes = 20'000;
constexpr std::size_t most_looked_up = 64;
/// A candidate that is this many nats behind is dropped.
constexpr float hopeless = 14;
constexpr float hopeless_of_many = 6;
/// With so many neighbours that know their partners, the others' attributes add little.
constexpr float enough_known = 2;
/// Of the vertices that are not placed, the share that B is taken to lack.
constexpr double absent_share = 0.1;
/// A lesser probability is not sent.
constexpr float least_sent = 0.004F;
/// Pairs of neighbours whose attributes a visit may compare, for each vertex in a list.
constexpr std::size_t looked_ahead_each = 32;
/// The share of the free partners that a vertex's list has not accounted for.
constexpr double unlisted_share = 0.3;

}  // namespace

Visitor::Candidate& Visitor::candidate(Vertex v) {
  if (slots_[v] == none) {
    slots_[v] = static_cast<std::int32_t>(candidates_.size());
    candidates_.push_back({v});
    __builtin_prefetch(&beliefs_.partners[v]);
    __builtin_prefetch(&beliefs_.problem.b.skeleton.offsets[v]);
    if (beliefs_.attributes != nullptr) beliefs_.attributes->prefetch(v);
  }
  return candidates_[slots_[v]];
}

void Visitor::vote(std::int32_t neighbour, Vertex v, float gain) {
  std::int32_t& last = candidate(v).last_vote;
  if (last == none || votes_[last].neighbour != neighbour) {
    last = static_cast<std::int32_t>(votes_.size());
    votes_.push_back({neighbour, slots_[v], 0});
  }
  votes_[last].gain += gain;
}

/// The votes' gains still lack the division by the candidates' degrees.
void Visitor::gather(Vertex u) {
  const Adjacency& a = beliefs_.problem.a.skeleton;
  const Adjacency& b = beliefs_.problem.b.skeleton;
  const float kept = beliefs_.statistics.kept_a;
  for (const Listed listed : beliefs_.list(u)) {
    if (listed.partner != no_vertex) candidate(listed.partner).own_odds = listed.odds;
  }
  nominees_.clear();
  beliefs_.problem.prior.evidence.nominate(u, nominees_);
  beliefs_.other.hints.nominate(u, nominees_);
  for (const Vertex v : nominees_) candidate(v);

  known_.assign(a.degree(u), 0);
  deferred_.clear();
  const auto gain = [&](std::int32_t i, Entry entry) {
    return kept / (1 - kept * known_[i]) * entry.value * static_cast<float>(b.arcs()) /
           static_cast<float>(std::max(b.degree(entry.partner), 1));
  };
  for (std::int32_t i = 0; i < a.degree(u); ++i) {
    const auto message = beliefs_.message(a.offsets[u] + i);
    Vertex size = 0;
    for (const auto [y, chance] : message) {
      known_[i] += chance;
      size += chance > 0 ? b.degree(y) : 0;
    }
    known_[i] = std::min(known_[i], 1.0F);
    if (size > most_from_one || votes_.size() > most_votes) {
      deferred_.push_back(i);
      continue;
    }
    for (const Entry entry : message) {
      if (entry.value == 0) break;
      const float each = gain(i, entry);
      for (const Vertex v : b.neighbours(entry.partner)) vote(i, v, each);
    }
  }
  if (deferred_.empty()) return;
  for (const Vote& each : votes_) ++candidates_[each.candidate].shared;
  chosen_.resize(candidates_.size());
  std::iota(chosen_.begin(), chosen_.end(), 0);
  const std::size_t first = std::min(beliefs_.listed + nominees_.size(), chosen_.size());
  const std::size_t last = std::min(first + most_looked_up, chosen_.size());
  std::ranges::nth_element(std::span(chosen_).subspan(first),
                           std::span(chosen_).begin() + static_cast<std::ptrdiff_t>(last),
                           std::greater(),
                           [&](auto k) { return std::pair(candidates_[k].shared, -k); });
  for (const std::int32_t i : deferred_) {
    for (const Entry entry : beliefs_.message(a.offsets[u] + i)) {
      for (std::size_t k = 0; k < last && entry.value > 0; ++k) {
        const Vertex v = candidates_[chosen_[k]].partner;
        if (b.find(v, entry.partner) >= 0) vote(i, v, gain(i, entry));
      }
    }
  }
  for (Candidate& each : candidates_) each.shared = 0;
}

void Visitor::weigh(Vertex u) {
  const Problem& problem = beliefs_.problem;
  const Statistics& statistics = beliefs_.statistics;
  for (Vote& each : votes_) {
    Candidate& voted = candidates_[each.candidate];
    each.gain /= static_cast<float>(problem.b.skeleton.degree(voted.partner));
    voted.nats += std::log(1 + each.gain);
    voted.shared += each.gain / (1 + each.gain);
  }
  // An edge of B between taken vertices that is not common counts against the pair.
  const float missing = std::log1p(-statistics.kept_b) + statistics.kept_b;
  const float most =
      beliefs_.attributes != nullptr ? beliefs_.nats_per_edge * beliefs_.attributes->ceiling(u) : 0;
  const Vertex degree = problem.a.skeleton.degree(u);
  // A message leaves one neighbour out, which matters less the more there are.
  const float behind = degree > 3 ? hopeless_of_many : hopeless;
  float best = -std::numeric_limits<float>::max();
  chosen_.clear();
  for (std::int32_t k = 0; k < std::ssize(candidates_); ++k) {
    Candidate& each = candidates_[k];
    const Vertex v = each.partner;
    const Beliefs::Partner& partner = beliefs_.partners[v];
    slots_[v] = none;
    each.nats =
        beliefs_.temper * (each.nats + missing * std::max(partner.claimed - each.shared, 0.0F)) +
        statistics.of_degrees(degree, problem.b.skeleton.degree(v));
    if (!beliefs_.other.empty())
      each.nats += beliefs_.other.log_odds(u, v, {beliefs_.nats_per_edge});
    if (each.nats + most < best - behind) continue;
    each.price = 1 / (1 + std::max(partner.demand - each.own_odds, 0.0));
    if (each.price < 1e-3 &&
        each.nats + most + std::log(static_cast<float>(each.price)) < best - behind)
      continue;
    const double ratio = beliefs_.attributes != nullptr ? beliefs_.attributes->ratio(u, v) : 1;
    if (ratio == 0) continue;
    // The lots part equals, so that rows with the same list do not all want the same few.
    const float lot =
        1e-5F *
        static_cast<float>(scramble(beliefs_.seed + (std::uint64_t{1} * u << 32 | v)) % 1024);
    each.nats += std::log(static_cast<float>(ratio * each.price)) + lot;
    best = std::max(best, each.nats);
    chosen_.push_back(k);
  }
  std::erase_if(chosen_, [&](auto k) { return candidates_[k].nats < best - 2 * hopeless; });
}

void Visitor::choose() {
  const auto count = static_cast<std::ptrdiff_t>(std::min(beliefs_.listed, chosen_.size()));
  std::ranges::partial_sort(chosen_, chosen_.begin() + count, std::greater(),
                            [&](auto k) { return std::pair(candidates_[k].nats, -k); });
  for (std::int32_t rank = 0; rank < count; ++rank) candidates_[chosen_[rank]].rank = rank;
  gains_.assign(known_.size() * beliefs_.listed, 0);
  for (const auto [neighbour, k, gain] : votes_) {
    if (candidates_[k].rank != none)
      gains_[neighbour * beliefs_.listed + candidates_[k].rank] = gain;
  }
}

// A neighbour that does not know its partner still favours a vertex next to which one like it is.
void Visitor::look_ahead(Vertex u) {
  if (beliefs_.attributes == nullptr || std::reduce(known_.begin(), known_.end()) >= enough_known)
    return;
  const Adjacency& b = beliefs_.problem.b.skeleton;
  const auto around = beliefs_.problem.a.skeleton.neighbours(u);
  const auto is_unknown = [](float known) { return known < 0.7F; };
  const auto unknown = static_cast<std::size_t>(std::ranges::count_if(known_, is_unknown));
  const std::size_t count = std::min(beliefs_.listed, chosen_.size());
  const float kept = beliefs_.statistics.kept_a;
  std::size_t left = looked_ahead_each * beliefs_.listed;
  for (std::size_t rank = 0; rank < count && unknown > 0; ++rank) {
    Candidate& each = candidates_[chosen_[rank]];
    const auto others = b.neighbours(each.partner);
    if (others.empty() || unknown * others.size() > left) continue;
    if (each.nats < candidates_[chosen_[0]].nats - hopeless) break;
    left -= unknown * others.size();
    for (const Vertex y : others) beliefs_.attributes->prefetch(y);
    for (std::size_t i = 0; i < around.size(); ++i) {
      if (!is_unknown(known_[i])) continue;
      double sum = 0;
      for (const Vertex y : others)
        sum += std::min<double>(beliefs_.attributes->ratio(around[i], y), b.size());
      const auto mean = static_cast<float>(sum / static_cast<double>(others.size()));
      float& gain = gains_[i * beliefs_.listed + rank];
      const float before =
          std::exchange(gain, gain + kept * (1 - known_[i]) * (mean - 1) / (1 - kept * known_[i]));
      each.nats += beliefs_.temper * std::log((1 + gain) / (1 + before));
    }
  }
}

/// Sets the candidates' weights, and returns on the same scale that of having none of them.
double Visitor::scale_weights() {
  const Problem& problem = beliefs_.problem;
  const Statistics& statistics = beliefs_.statistics;
  // A vertex that B lacks has no reason to miss the edges that any false partner misses.
  double missed = 0;
  for (const float known : known_)
    missed -= beliefs_.temper * std::log1p(-statistics.kept_a * known);
  const double free_b = std::max(problem.b.size() - statistics.placed, 1.0);
  const double absent = absent_share * std::max(1 - statistics.placed / problem.a.size(), 0.01);
  const double rest =
      std::log(free_b) + missed + std::log(absent + unlisted_share * std::exp(-missed));
  double top = rest;
  for (const auto k : chosen_) top = std::max<double>(top, candidates_[k].nats);
  for (const auto k : chosen_) candidates_[k].weight = std::exp(candidates_[k].nats - top);
  return std::max(std::exp(rest - top), 1e-200);
}

void Visitor::send(double rest, Update& update) {
  const std::size_t count = std::min(beliefs_.listed, chosen_.size());
  const auto tempered = [&](float gain) {
    return gain == 0 ? 1 : std::pow(1 + gain, beliefs_.temper);
  };
  without_.assign(known_.size(), 0);
  for (const auto [neighbour, k, gain] : votes_) {
    if (candidates_[k].rank == none && candidates_[k].weight > 1e-9)
      without_[neighbour] += candidates_[k].weight * (1 - 1 / tempered(gain));
  }
  double unlisted = 0;
  for (const auto k : std::span(chosen_).subspan(count)) unlisted += candidates_[k].weight;
  update.messages.assign(known_.size() * beliefs_.sent, {});
  for (std::size_t i = 0; i < known_.size(); ++i) {
    double total = rest + std::max(unlisted - without_[i], 0.0);
    cavity_.clear();
    for (std::size_t rank = 0; rank < count; ++rank) {
      const Candidate& each = candidates_[chosen_[rank]];
      if (each.weight < 1e-3 * total) continue;
      cavity_.push_back(
          {each.partner,
           static_cast<float>(each.weight / tempered(gains_[i * beliefs_.listed + rank]))});
      total += cavity_.back().value;
    }
    std::erase_if(cavity_, [&](Entry entry) { return entry.value < least_sent * total; });
    const auto out = std::span(update.messages).subspan(i * beliefs_.sent, beliefs_.sent);
    std::ranges::partial_sort_copy(cavity_, out, std::greater(), &Entry::value, &Entry::value);
    for (Entry& entry : out) entry.value = static_cast<float>(entry.value / total);
  }
}

void Visitor::visit(Vertex u, Update& update) {
  candidates_.clear();
  votes_.clear();
  gather(u);
  weigh(u);
  choose();
  look_ahead(u);
  const double rest = scale_weights();
  send(rest, update);

  double total = rest;
  for (const auto k : chosen_) total += candidates_[k].weight;
  update.list.clear();
  for (const auto k : std::span(chosen_).first(std::min(beliefs_.listed, chosen_.size()))) {
    // Greater odds would leave no precision in the sums that they are taken from again.
    constexpr double most_odds = 1e10;
    const Candidate& each = candidates_[k];
    const double odds =
        std::min(each.weight / each.price / std::max(total - each.weight, rest), most_odds);
    if (odds > 1e-4) {
      update.list.push_back(
          {each.partner, static_cast<float>(odds), static_cast<float>(each.weight / total)});
    }
  }
  std::ranges::stable_sort(update.list, std::greater(), &Listed::belief);
}

}  // namespace corrmatch::guided
