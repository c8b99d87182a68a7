#include "engines/guided/propagation.hpp"

#include <omp.h>

#include "control/poll.hpp"

namespace corrmatch::guided {
namespace {

/// Up to these arcs of A, lists and messages are long.
constexpr std::int64_t few_arcs = 20'000;
constexpr std::int64_t many_arcs = 1'000'000;
/// Rows that begin together. The fronts that they start run out before the next rows begin.
constexpr std::size_t batch = 16'384;
/// A vertex is visited at most so often in a sweep.
constexpr std::uint8_t most_visits = 3;
/// A later sweep begins with the rows whose belief is lower.
constexpr float settled = 0.98F;
/// A message, or a vertex's being taken, must change by this much to be news.
constexpr float news = 0.1F;
/// So many visits are made from the same beliefs, at most, and as a share of those that wait.
constexpr std::size_t most_together = 512;
constexpr std::size_t waiting_for_each = 32;

std::size_t by_size(const Problem& problem, std::size_t small, std::size_t middle,
                    std::size_t large) {
  const std::int64_t arcs = problem.a.skeleton.arcs() + problem.a.size();
  return arcs <= few_arcs ? small : arcs <= many_arcs ? middle : large;
}
std::size_t list_length(const Problem& problem) { return by_size(problem, 32, 12, 4); }
std::size_t message_length(const Problem& problem) { return by_size(problem, 8, 3, 2); }
int sweeps(const Problem& problem) { return static_cast<int>(by_size(problem, 8, 2, 2)); }

/// Half the sum of the differences, and more for a partner that was not there before.
float difference(std::span<const Entry> before, std::span<const Entry> after) {
  float sum = 0;
  for (const Entry entry : before) sum += entry.value;
  for (const Entry entry : after) {
    const auto old = std::ranges::find(before, entry.partner, &Entry::partner);
    sum += old == before.end() ? 4 * entry.value : std::abs(entry.value - old->value) - old->value;
  }
  return sum / 2;
}

}  // namespace

Beliefs::Beliefs(const Problem& whole, float temper_of_edges, std::uint64_t lots)
    : problem(whole),
      attributes(whole.prior.attributes.get()),
      other{whole.prior.evidence.without(attributes), whole.prior.hints},
      nats_per_edge(attributes != nullptr ? attributes->nats_per_edge()
                                          : Noise(whole.profile, 0.7).nats_per_edge),
      temper(temper_of_edges),
      seed(lots),
      listed(list_length(whole)),
      sent(message_length(whole)),
      lists(whole.a.size() * listed),
      messages(whole.a.skeleton.arcs() * sent),
      partners(whole.b.size()),
      statistics(whole) {}

double Propagation::bytes(const Problem& problem) {
  const auto for_arc = static_cast<double>(4 + sizeof(Entry) * message_length(problem));
  const auto for_row = static_cast<double>(32 + sizeof(Listed) * list_length(problem));
  return for_arc * static_cast<double>(problem.a.skeleton.arcs()) + for_row * problem.a.size() +
         48.0 * problem.b.size();
}

Propagation::Propagation(const Problem& problem, std::span<const Pair> given, float temper,
                         Random& random)
    : beliefs_(problem, temper, random.bits()),
      updates_(most_together),
      reverse_(problem.a.skeleton.arcs()),
      order_(random.permutation(problem.a.size())),
      holders_(problem.b.size(), no_vertex),
      taken_(problem.b.size()),
      visited_(problem.a.size()),
      waiting_(problem.a.size()) {
  for (int thread = 0; thread < omp_get_max_threads(); ++thread) visitors_.emplace_back(beliefs_);
  const Adjacency& a = problem.a.skeleton;
  std::vector<std::uint32_t> next(a.offsets.begin(), a.offsets.end());
  for (std::size_t arc = 0; arc < reverse_.size(); ++arc) reverse_[arc] = next[a.targets[arc]]++;

  std::vector<float> promise(a.size());
  for (Vertex u = 0; u < a.size() && beliefs_.attributes != nullptr; ++u) {
    poll_at(u);
    const auto nominees = beliefs_.attributes->nominees(u);
    if (!nominees.empty()) promise[u] = beliefs_.attributes->score(u, nominees[0]);
  }
  std::ranges::stable_sort(order_, std::greater(), [&](Vertex u) { return promise[u]; });

  for (const Pair pair : given) waiting_[pair.a] = true;
  for (const auto [u, v] : given) {
    Update update{{{v, 1e12F, 1}}, std::vector<Entry>(a.degree(u) * beliefs_.sent)};
    for (Vertex i = 0; i < a.degree(u); ++i) update.messages[i * beliefs_.sent] = {v, 1};
    commit(u, update);
  }
}

void Propagation::wake(Vertex u) {
  if (waiting_[u] || visited_[u] >= most_visits) return;
  waiting_[u] = true;
  queue_.push_back(u);
}

void Propagation::set_list(Vertex u, std::span<const Listed> list) {
  const std::span own(beliefs_.lists.data() + u * beliefs_.listed, beliefs_.listed);
  const auto add = [&](std::span<const Listed> entries, float sign) {
    for (const auto [v, odds, belief] : entries) {
      if (v == no_vertex) break;
      beliefs_.partners[v].demand += sign * odds;
      taken_[v] += sign * belief;
    }
  };
  const auto tell = [&](std::span<const Listed> entries) {
    for (const Listed& entry : entries) {
      if (entry.partner == no_vertex) break;
      float& told = beliefs_.partners[entry.partner].taken;
      const float change = std::clamp(taken_[entry.partner], 0.0F, 1.0F) - told;
      if (std::abs(change) < news) continue;
      told += change;
      for (const Vertex y : beliefs_.problem.b.skeleton.neighbours(entry.partner))
        beliefs_.partners[y].claimed += change;
    }
  };
  add(own, -1);
  add(list, 1);
  tell(own);
  tell(list);
  if (!list.empty() && list[0].belief > news && list[0].partner != own[0].partner) {
    const Vertex former = std::exchange(holders_[list[0].partner], u);
    if (former != no_vertex && former != u) wake(former);
  }
  std::fill(std::ranges::copy(list, own.begin()).out, own.end(), Listed{});
}

void Propagation::commit(Vertex u, const Update& update) {
  const Adjacency& a = beliefs_.problem.a.skeleton;
  const std::size_t sent = beliefs_.sent;
  set_list(u, update.list);
  for (Vertex i = 0; i < a.degree(u); ++i) {
    const std::size_t arc = a.offsets[u] + i;
    const std::span message(update.messages.data() + i * sent, sent);
    if (difference(beliefs_.message(reverse_[arc]), message) > news) wake(a.targets[arc]);
    std::ranges::copy(message, &beliefs_.messages[reverse_[arc] * sent]);
  }
}

void Propagation::learn() {
  Matching likeliest(order_.size());
  std::vector<float> beliefs(order_.size());
  for (Vertex u = 0; u < std::ssize(order_); ++u) {
    likeliest[u] = beliefs_.list(u)[0].partner;
    beliefs[u] = beliefs_.list(u)[0].belief;
  }
  beliefs_.statistics.learn(likeliest, beliefs);
}

/// Returns false when the last sweep is over.
bool Propagation::refill() {
  while (queue_.empty()) {
    if (position_ == order_.size()) {
      if (sweep_ + 1 == sweeps(beliefs_.problem)) return false;
      ++sweep_;
      position_ = 0;
      std::ranges::fill(visited_, 0);
      learn();
    }
    for (; position_ < order_.size() && queue_.size() < batch; ++position_) {
      const Vertex u = order_[position_];
      if (visited_[u] == 0 &&
          (beliefs_.list(u)[0].belief < settled || (sweep_ == 1 && order_.size() < batch)))
        wake(u);
    }
  }
  return true;
}

bool Propagation::advance(std::int64_t visits) {
  while (visits_ < visits) {
    poll();
    if (!refill()) return false;
    const std::size_t count = std::min(queue_.size() / waiting_for_each + 1, most_together);
#pragma omp parallel for schedule(dynamic, 8) if (count >= 128)
    for (std::size_t i = 0; i < count; ++i)
      visitors_[omp_get_thread_num()].visit(queue_[i], updates_[i]);
    for (std::size_t i = 0; i < count; ++i) {
      waiting_[queue_[i]] = false;
      ++visited_[queue_[i]];
    }
    for (std::size_t i = 0; i < count; ++i) {
      commit(queue_.front(), updates_[i]);
      queue_.pop_front();
    }
    visits_ += static_cast<std::int64_t>(count);
  }
  return true;
}

Matching Propagation::matching() const {
  std::vector<ScoredPair> pairs;
  for (Vertex u = 0; u < std::ssize(order_); ++u) {
    for (const auto [v, odds, belief] : beliefs_.list(u)) {
      if (belief > 0.003F) pairs.push_back({u, v, belief});
    }
  }
  sort_by_score(pairs);
  return beliefs_.problem.seeded(
      first_come(pairs, beliefs_.problem.a.size(), beliefs_.problem.b.size()));
}

}  // namespace corrmatch::guided
