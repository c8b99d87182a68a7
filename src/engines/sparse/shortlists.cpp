// A visit weighs the partners on its list, and the newcomers that the messages favour most by a
// first-order estimate. A true pair thus enters as soon as a true neighbouring pair stands out.
#include "engines/sparse/shortlists.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "graph/rows.hpp"

namespace corrmatch::sparse {
namespace {

/// Vertices of B whose mean weight stands for that of all.
constexpr Vertex sample_size = 64;
/// A partner is listed when it is this many times as likely as a random one. Weaker ones cost time
/// and add little to the background.
constexpr float least_listed = 1;
/// The same for a message.
constexpr float least_sent = 2;
/// A vertex that is this sure of a partner weighs only the few strongest rivals.
constexpr float sure_belief = 0.9F;
constexpr int newcomers_when_sure = 6;
/// Bounds the factor by which a vertex of B that no list wants is favoured.
constexpr float least_reserve = 0.1F;
/// No vertex is ever wholly spoken for, which keeps all weights finite.
constexpr float least_free = 1e-9F;

/// The logarithm to within 0.06, from the bits of the number.
float rough_log(float x) {
  constexpr float unit = std::numbers::ln2_v<float> / (1 << 23);
  return static_cast<float>(std::bit_cast<std::int32_t>(x) - std::bit_cast<std::int32_t>(1.0F)) *
         unit;
}

/// Keys sort by a positive score, and carry an index.
std::uint64_t key_of(float score, std::int32_t index) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(score)} << 32 | index;
}
std::int32_t index_of(std::uint64_t key) { return static_cast<std::int32_t>(key & 0xFFFFFFFF); }

void keep_greatest(std::vector<std::uint64_t>& keys, std::size_t count) {
  if (keys.size() <= count) return;
  std::nth_element(keys.begin(), keys.begin() + count, keys.end(), std::greater<>());
  keys.resize(count);
}

template <class T>
void grow(std::vector<T>& values, std::size_t size) {
  if (values.size() < size) values.resize(size);
}

}  // namespace

std::pair<double, double> Shortlists::scanned_shares(const Problem& problem, double scan_pairs) {
  const double pairs = 1.0 * problem.a.skeleton.arcs() * problem.b.skeleton.arcs();
  const double share = scan_pairs / std::max(pairs, scan_pairs);
  // B's part is the larger, because the partner of a vertex of high degree often has a lower one.
  const double of_b = std::min(1.0, std::sqrt(2 * share));
  return {share / of_b, of_b};
}

Shortlists::Survey::Survey(const Model& model, double share_of_arcs) : panel(model.b) {
  const auto everyone = model.everyone.vertices();
  for (double arcs = 0; arcs < share_of_arcs * model.b.arcs(); ++scanned) {
    arcs += model.b.degree(everyone[scanned]);
  }
  std::vector<Vertex> chosen(everyone.begin(), everyone.begin() + scanned);
  const Vertex stride = std::max(1, (model.b.size() - scanned) / sample_size);
  for (Vertex i = scanned + stride / 2; i < model.b.size(); i += stride) {
    chosen.push_back(everyone[i]);
  }
  panel.assign(chosen);
  stands_for = stride;
}

Shortlists::Shortlists(const Model& model, int length, double scan_pairs)
    : model_(&model),
      length_(length),
      scan_(model, scanned_shares(model.problem, scan_pairs).second),
      sample_(model, 0),
      lists_(model.a.size()),
      free_(model.b.size(), 1),
      demand_(model.b.size()),
      cavities_(model.a.arcs() / 2) {
  double arcs = scanned_shares(model.problem, scan_pairs).first * model.a.arcs();
  for (const Vertex u : by_degree(model.a)) {
    lists_[u].scans = arcs > 0;
    arcs -= model.a.degree(u);
  }
}

/// Fills the inbox with the strong messages from the lists of u's neighbours.
void Shortlists::collect(Vertex u, const Premises& premises, ListSpace& scratch) const {
  const Model& model = *model_;
  const float least_odds = least_sent / model.b.size();
  scratch.inbox.clear();
  scratch.inbox_ends.clear();
  for (auto arc = model.a.offsets[u]; arc < model.a.offsets[u + 1]; ++arc) {
    const List& list = lists_[model.a.targets[arc]];
    const float least_doubt = premises.least_doubt(model, model.a.targets[arc]);
    const float* cavity = cavities_[model.edge_a[arc]].data();
    for (const auto [v, weight] : list.entries) {
      const float belief = weight * list.scale * free_[v];
      const float scale = model.cavity_gain() * belief / std::max(1 - belief, least_doubt);
      for (auto out = model.b.offsets[v]; out < model.b.offsets[v + 1]; ++out) {
        const float odds = scale * *cavity++;
        if (odds < least_odds) continue;
        const Vertex far = model.b.targets[out];
        const auto y = static_cast<std::int32_t>(model.reverse_b[out] - model.b.offsets[far]);
        scratch.inbox.push_back({far, y, model.common_edge * odds / (1 + odds)});
      }
    }
    scratch.inbox_ends.push_back(scratch.inbox.size());
  }
}

/// Lays out the partners on u's list and the most promising newcomers.
void Shortlists::nominate(Vertex u, ListSpace& scratch) const {
  const Model& model = *model_;
  scratch.partners.clear();
  const auto support = [&](Vertex v, std::int32_t arc, float gain) {
    ListSpace::Estimate& known = scratch.estimates[v];
    if (known.arc < 0) scratch.partners.push_back(v);
    // An arc of A is matched to one arc of v at most.
    const float before = known.arc == arc ? known.best : 0;
    known = {known.score + std::max(gain - before, 0.0F), std::max(gain, before), arc};
  };
  const int degree = model.a.degree(u);
  for (std::size_t i = 0, x = 0; x < scratch.inbox_ends.size(); ++x) {
    for (; i < scratch.inbox_ends[x]; ++i) {
      support(scratch.inbox[i].v, static_cast<int>(x),
              rough_log(1 + scratch.inbox[i].weight * model.miss_a * model.miss_b));
    }
  }
  // Given evidence counts as an arc of its own.
  const Prior& prior = model.problem.prior;
  scratch.nominees.clear();
  for (const PairScores* scores : {&prior.evidence, &prior.hints})
    scores->nominate(u, scratch.nominees);
  for (const Vertex v : scratch.nominees)
    support(v, degree, prior.log_odds(u, v, {model.nats_per_edge}));
  for (const Entry entry : lists_[u].entries) support(entry.partner, degree, -impossible);

  // A partner of higher degree loses more by its other edges than all of u's could gain.
  const float most_degree = degree - (degree + 2) * model.nats_per_edge / std::log(model.miss_b);
  const float* by_degree = model.log_degree_ratios(u);
  scratch.ranked.clear();
  for (const Vertex v : scratch.partners) {
    const auto [score, best, arc] = std::exchange(scratch.estimates[v], {});
    if (arc < degree && model.b.degree(v) > most_degree) continue;
    constexpr float lift = 200;  // Makes every estimate positive.
    const float estimate = score + by_degree[model.vertices.class_b[v]] + rough_log(free_[v]);
    scratch.ranked.push_back(key_of(lift + estimate, v));
  }
  const int newcomers = greatest_belief(u) > sure_belief ? newcomers_when_sure : length_;
  keep_greatest(scratch.ranked, lists_[u].entries.size() + newcomers);
  scratch.partners.clear();
  for (const std::uint64_t key : scratch.ranked) scratch.partners.push_back(index_of(key));
  scratch.panel.assign(scratch.partners);
}

/// ListSpace what the background needs to know of each slot.
void Shortlists::describe(const Panel& panel, ListSpace& scratch) const {
  const Model& model = *model_;
  const bool own = &panel == &scratch.panel;
  if (!own && scratch.described == &panel) return;
  scratch.described = &panel;
  const std::size_t slots = panel.arcs().size();
  scratch.free.assign(slots, 0);
  scratch.far_class.assign(slots, 0);
  scratch.arc_class.assign(model.arcs.flat() ? 0 : slots, 0);
  for (std::size_t slot = 0; slot < slots; ++slot) {
    const std::int32_t arc = panel.arcs()[slot];
    if (arc == Panel::absent) continue;
    const Vertex far = model.b.targets[arc];
    scratch.free[slot] = own ? free_[far] : 1;  // On a first visit nearly all belief is free.
    scratch.far_class[slot] = model.vertices.class_b[far];
    if (!model.arcs.flat()) scratch.arc_class[slot] = model.arcs.class_b[arc];
  }
}

void Shortlists::fill_rows(Vertex u, const Panel& panel, Workspace& space,
                           ListSpace& scratch) const {
  const Model& model = *model_;
  describe(panel, scratch);
  const std::size_t slots = panel.arcs().size();
  grow(scratch.rows, slots * model.a.degree(u));
  space.rows.clear();
  for (std::size_t i = 0, x = 0; x < scratch.inbox_ends.size(); ++x) {
    float* row = space.rows.emplace_back(scratch.rows.data() + x * slots);
    const auto arc = model.a.offsets[u] + x;
    const Vertex far = model.a.targets[arc];
    const float free = std::max(lists_[far].elsewhere * lists_[far].scale, least_free);
    gather(model.vertices.row(far), scratch.far_class, model.common_edge * free / model.b.size(),
           scratch.free.data(), row);
    for (; i < scratch.inbox_ends[x]; ++i) {
      const auto [v, y, weight] = scratch.inbox[i];
      if (panel.position(v) != Panel::absent) row[panel.slot(v, y)] = weight;
    }
    gather(model.arcs.row(arc), scratch.arc_class, 1, row, row);
  }
}

/// Keeps the likeliest partners in the field, which is of a survey or of the nominated partners.
void Shortlists::renew_list(Vertex u, const Survey* survey, Workspace& space, ListSpace& scratch) {
  const Panel& panel = survey != nullptr ? survey->panel : scratch.panel;
  const auto vertices = panel.vertices();
  List& list = lists_[u];
  list.entries.clear();
  list.elsewhere = list.scale = 1;
  if (vertices.empty()) return;

  float* weights = space.field.row(0);
  const float shift = exponentiate({weights, panel.padded_size()});
  const auto eligible = survey != nullptr ? survey->scanned : std::ssize(vertices);
  list.elsewhere =
      survey != nullptr
          ? survey->stands_for * std::reduce(weights + eligible, weights + vertices.size())
          : std::exp(std::min(list.log_elsewhere - shift, -std::log(least_free)));
  float total = list.elsewhere;
  for (std::int32_t i = 0; i < eligible; ++i) total += weights[i] * free_[vertices[i]];
  const float least = least_listed * total / model_->b.size();
  scratch.ranked.clear();
  for (std::int32_t i = 0; i < eligible; ++i) {
    const float weight = weights[i] * free_[vertices[i]];
    if (weight > least || weights[i] == 1) scratch.ranked.push_back(key_of(weight, i));
  }
  keep_greatest(scratch.ranked, length_);
  for (const std::uint64_t key : scratch.ranked) {
    list.entries.push_back({vertices[index_of(key)], std::exchange(weights[index_of(key)], 0)});
  }
  list.scale = 1 / total;
  if (survey == nullptr) return;
  list.elsewhere += std::reduce(weights, weights + eligible, least_free);
  list.log_elsewhere = shift + std::log(list.elsewhere);
}

void Shortlists::visit(Vertex u, const Premises& premises, Workspace& space, ListSpace& scratch) {
  const Model& model = *model_;
  List& list = lists_[u];
  collect(u, premises, scratch);
  const Survey* survey = nullptr;
  if (premises.known[u] != no_vertex) {
    scratch.panel.assign({&premises.known[u], 1});
    list.log_elsewhere = impossible;
  } else if (list.visited) {
    nominate(u, scratch);
  } else {
    survey = list.scans ? &scan_ : &sample_;
  }
  list.visited = true;
  const Panel& panel = survey != nullptr ? survey->panel : scratch.panel;
  fill_rows(u, panel, space, scratch);
  weigh(model, premises, u, panel, space);
  renew_list(u, survey, space, scratch);

  for (int x = 0; x < model.a.degree(u); ++x) {
    std::vector<float>& kept = cavities_[model.edge_a[model.a.offsets[u] + x]];
    kept.clear();
    for (const Entry entry : list.entries) {
      for (int y = 0; y < model.b.degree(entry.partner); ++y) {
        kept.push_back(space.rows[x][panel.slot(entry.partner, y)]);
      }
    }
  }
}

void Shortlists::settle(const Premises& premises) {
  for (int sweep = 0;; ++sweep) {
    std::fill(demand_.begin(), demand_.end(), 0);
    float unlisted = model_->b.size() - model_->a.size();
    for (Vertex u = 0; u < model_->a.size(); ++u) {
      List& list = lists_[u];
      float total = list.elsewhere;
      for (const auto [v, weight] : list.entries) total += weight * free_[v];
      list.scale = 1 / std::max(total, least_free * least_free);
      unlisted += list.elsewhere * list.scale;
      for (const auto [v, weight] : list.entries) demand_[v] += weight * list.scale;
    }
    if (sweep == scaling_sweeps) break;
    // What no list holds is spread evenly over B.
    const float reserve = std::max(unlisted / model_->b.size(), least_reserve);
    for (Vertex v = 0; v < model_->b.size(); ++v) {
      free_[v] = premises.taken[v] ? least_free : std::max(1 / (reserve + demand_[v]), least_free);
    }
  }
}

Guesses Shortlists::guesses(Vertex u) const {
  Guesses guesses;
  const List& list = lists_[u];
  for (const auto [v, weight] : list.entries) guesses.offer(v, weight * list.scale * free_[v]);
  return guesses;
}

}  // namespace corrmatch::sparse
