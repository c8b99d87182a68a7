// A row's confidence is the product of three factors: that its true partner is one of its peers
// (trust.hpp), its share of those (symmetry.hpp), and that no rival is the true match (rivals.hpp).
#include "judge/judge.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "judge/alternatives.hpp"
#include "judge/explain.hpp"
#include "judge/seeds.hpp"
#include "model/labels.hpp"
#include "model/worth.hpp"

namespace corrmatch::judge {
namespace {

/// Rows without common edges make a match cheaper than log n!, but a solved one never by half.
constexpr double least_cost = 0.5;

/// With two rivals there are many, and a third search would tell no more.
constexpr std::size_t most_rivals = 2;
/// How many there are is then unknown. A square has eight symmetries.
constexpr double many_matches = 6;
/// The edges alone favour a match over its rival by at most this many nats, one for each standard
/// deviation. Mirror images that lead by more are still often the false ones.
constexpr double most_lead = 1.5;
/// Seeds that leave a rival less probability than this have decided.
constexpr double decided = 0.05;
/// The share of the rows that a rival keeps only because its search failed to change them.
constexpr double overlooked = 0.2;
/// Nats for each row below significance, from which no rival could make a match less credible.
constexpr double far_short = 3;

/// The verdict follows the mean trust in the rows. Half as much will do if the evidence agrees.
constexpr double matched_trust = 0.75;
constexpr double partial_trust = 0.22;
/// The highest confidence in a match that only fits two shapes, in any other that is no match, and
/// in one whose rival had no time to be looked for.
constexpr float of_look_alike = 0.08F;
constexpr float doubted = 0.3F;
constexpr float unchallenged = 0.8F;

/// Dismisses most failed candidates on model graphs without reading the matching.
bool hopeless(const Problem& problem, std::int64_t overlap) {
  if (overlap == 0) return true;
  if (!problem.profile.like_model || !problem.plain() || problem.a.size() != problem.b.size())
    return false;
  const double size = problem.a.size();
  const Table table{size * (size - 1) / 2, static_cast<double>(problem.a.edges()),
                    static_cast<double>(problem.b.edges()), static_cast<double>(overlap)};
  const double searched = std::min<double>(size, overlap) - std::ssize(problem.seeds);
  return table.log_likelihood_ratio() < least_cost * std::lgamma(std::max(searched, 0.0) + 1);
}

/// Whether the match keeps every edge with its direction, layers and weight, and nothing else
/// bears.
bool is_isomorphism(const Overlay& overlay, const Table& table) {
  const Problem& problem = overlay.problem;
  if (!table.identical() || problem.a.size() != problem.b.size() || !problem.prior.evidence.empty())
    return false;
  const auto in_a = exact_labels(problem, false);
  const auto in_b = exact_labels(problem, true);
  for (std::size_t arc = 0; arc < in_a.size(); ++arc) {
    if (in_a[arc] != in_b[overlay.image[arc]]) return false;
  }
  return true;
}

/// Without noise only symmetry is in doubt.
Posterior certainty(const Overlay& overlay, const Table& table, Vertex alternatives) {
  const std::size_t rows = overlay.matching.size();
  return {std::vector<float>(rows, 1),
          std::vector<std::vector<Alternative>>(alternatives > 0 ? rows : 0), table.both};
}

/// The mean of `values` over the rows that have edges and are no seeds.
double mean_of_found(const Overlay& overlay, const std::vector<float>& values) {
  const bool edgeless = overlay.problem.a.edges() == 0;
  double sum = 0;
  double rows = 0;
  for (Vertex u = 0; u < std::ssize(values); ++u) {
    if (overlay.given[u] || (overlay.problem.a.skeleton.degree(u) == 0 && !edgeless)) continue;
    sum += values[u];
    ++rows;
  }
  return rows > 0 ? sum / rows : 1;
}

}  // namespace

Verdict standing(const Problem& problem, const Matching& matching, std::int64_t overlap,
                 SharedTraits& traits) {
  if (hopeless(problem, overlap)) return Verdict::no_match;
  const Overlay overlay(problem, matching, traits);
  traits = overlay.shared_traits;
  const Verdict verdict = find_verdict(overlay).verdict;
  // The engines can finish a model instance, so a part of one is no reason to stop.
  return problem.profile.like_model && verdict == Verdict::partial ? Verdict::no_match : verdict;
}

Assessment unjudged(const Problem& problem) {
  Assessment result;
  result.confidence.assign(problem.a.size(), 1.0F / static_cast<float>(problem.b.size()));
  for (const Pair seed : problem.seeds) result.confidence[seed.a] = unchallenged;
  result.absences = unknown_absences(problem);
  Judgement& judgement = result.judgement;
  judgement.rho = {0, 0, 1};
  judgement.lost_a = judgement.lost_b = {1, 0, 1};
  judgement.evidence = {
      {"unjudged", 1, "The run ended before it could judge its match, so no row is vouched for."}};
  return result;
}

Judge::Judge(const Problem& problem, Matching matching, const Settings& settings,
             SharedTraits traits)

    : problem_(problem),
      settings_(settings),
      matching_(std::move(matching)),
      overlay_(problem, matching_, std::move(traits)),
      finding_(find_verdict(overlay_)),
      exact_(is_isomorphism(overlay_, finding_.whole.table)) {
  const bool failed = overlay_.like_model() && !finding_.proven && !exact_;
  if (!failed || settings.alternatives > 0) peers_.emplace(overlay_, finding_.whole);
  if (overlay_.like_model() || exact_ || finding_.whole.table.both == 0) return;
  comparison_.emplace(overlay_, finding_.whole, *peers_);
  nearby_ = comparison_->with(comparison_->nearby(settings.seed));
  patchiness_ = judge::patchiness(problem, matching_);
  look_alike_ = is_look_alike(nearby_, patchiness_);
}

bool Judge::wants_search() const {
  if (!comparison_ || look_alike_ || distant_ || rivals_.size() >= most_rivals) return false;
  // If B has all of A's edges and no other vertices, only a symmetry could do as well.
  const bool perfect = problem_.counts_edges() && problem_.a.size() == problem_.b.size() &&
                       worth(problem_, matching_).overlap == problem_.a.edges();
  return !perfect && std::ssize(problem_.seeds) < problem_.a.size() &&
         (finding_.proven || finding_.whole.evidence() > -far_short * problem_.a.size());
}

std::vector<ScoredPair> Judge::challenge() const {
  if (!wants_search()) return {};
  std::vector<ScoredPair> scores = discouraging(problem_, matching_);
  for (const Contender& rival : rivals_) {
    for (const ScoredPair& pair : discouraging(problem_, rival.matching)) {
      if (pair.b != matching_[pair.a]) scores.push_back(pair);
    }
  }
  return scores;
}

double Judge::log_odds_against(const Contender& rival) const {
  const double by_edges = std::clamp(rival.deviations, -most_lead, most_lead);
  if (problem_.seeds.empty()) return -by_edges;
  const Overlay other(overlay_, rival.matching);
  return seeds_log_likelihood(other, weigh(other)) -
         seeds_log_likelihood(overlay_, finding_.whole) - by_edges;
}

bool Judge::consider(Matching found) {
  Contender other = comparison_->with(std::move(found));
  // A search that comes back to a rival has found nothing new.
  const bool known = std::ranges::any_of(rivals_, [&](const Contender& rival) {
    return mostly_agree(rival.matching, other.matching);
  });
  if (known || !is_rival(other, nearby_)) {
    distant_ = known ? nearby_ : std::move(other);
    return false;
  }
  rival_odds_.push_back(std::exp(std::min(log_odds_against(other), 30.0)));
  rivals_.push_back(std::move(other));
  return rival_odds_.back() > 1;
}

void Judge::consider_former(Matching former) {
  if (!wants_search()) return;
  consider(std::move(former));
  distant_.reset();  // It is not the best that differs.
}

double Judge::share() const {
  const double odds = std::reduce(rival_odds_.begin(), rival_odds_.end());
  return 1 / (1 + odds * (rivals_.size() >= most_rivals ? (many_matches - 1) / most_rivals : 1));
}

std::vector<float> Judge::trust(const Posterior& posterior, const std::vector<Matching>& leaders,
                                Assessment& result) const {
  // Without edges there is nothing to fit falsely, and the evidence for pairs decides alone.
  if (exact_ || problem_.a.edges() == 0 || problem_.b.edges() == 0) return posterior.among_peers;
  if (overlay_.like_model() && finding_.proven) return trust_in_model(finding_, posterior);
  std::vector<float> trusted(
      matching_.size(),
      1.0F / static_cast<float>(problem_.b.size() - std::ssize(problem_.seeds) + 1));
  if (!comparison_) return trusted;
  result.features = describe_rows(overlay_, finding_, *peers_, posterior,
                                  {leaders, nearby_, distant_ ? &*distant_ : nullptr,
                                   rivals_.empty() ? nullptr : rivals_.data(), patchiness_});
  std::ranges::transform(result.features, trusted.begin(), trust_in_network);
  return trusted;
}

Verdict Judge::verdict(const std::vector<float>& trusted, const Posterior& posterior,
                       bool seeded) const {
  const double found = mean_of_found(overlay_, trusted);
  const Verdict least = seeded ? Verdict::partial : Verdict::no_match;
  if (exact_) return problem_.a.edges() > 0 || found > 0.5 ? Verdict::matched : least;
  if (overlay_.like_model()) return std::max(finding_.verdict, least);
  if (std::ssize(problem_.seeds) == problem_.a.size()) return seeded ? Verdict::matched : least;
  if (look_alike_ || share() * many_matches < 1 + most_lead) return least;
  if (found < partial_trust)
    return finding_.proven && 2 * found > partial_trust ? Verdict::partial : least;
  const bool stays = mean_of_found(overlay_, posterior.among_peers) >= 0.5;
  const bool proven = finding_.verdict == Verdict::matched && stays;
  const bool whole = found >= (proven ? matched_trust / 2 : matched_trust);
  return whole && finding_.whole.table.both > 0 && !wants_search() ? Verdict::matched
                                                                   : Verdict::partial;
}

Assessment Judge::assess(const std::vector<Matching>& leaders) const {
  const Table& table = finding_.whole.table;
  const auto alternatives =
      static_cast<Vertex>(std::min<std::int64_t>(settings_.alternatives, problem_.b.size()));
  const Posterior posterior =
      exact_ || !peers_
          ? certainty(overlay_, table, alternatives)
          : sample_posterior(overlay_, finding_.whole, *peers_, alternatives, settings_.seed);
  Assessment result;
  std::vector<float> trusted = trust(posterior, leaders, result);
  Reasons reasons{.seeds_agree = seeds_agree(overlay_),
                  .exact = exact_,
                  .one_of_many = look_alike_ || rivals_.size() >= most_rivals,
                  .unchallenged = wants_search()};
  reasons.verdict = verdict(trusted, posterior, reasons.seeds_agree);
  float most = reasons.unchallenged ? unchallenged : 1;
  if (comparison_ && reasons.verdict == Verdict::no_match) most = doubted;
  if (look_alike_ && problem_.seeds.empty()) most = of_look_alike;
  for (float& value : trusted) value = std::min(value, most);

  std::vector<float>& confidence = result.confidence = trusted;
  std::vector<ScoredPair> contested;
  for (Vertex u = 0; u < problem_.a.size() && peers_; ++u) {
    confidence[u] /= static_cast<float>(peers_->count(u));
    const bool differs =
        std::ranges::any_of(rivals_, [&](const Contender& rival) { return rival.differs[u]; });
    confidence[u] *= static_cast<float>(differs ? share() : 1 - overlooked * (1 - share()));
    if (differs) contested.push_back({u, rivals_[0].matching[u], confidence[u] * rival_odds_[0]});
  }
  if (peers_) peers_->equalise(confidence);
  const std::vector<float> of_seeds = seed_confidences(overlay_, finding_.whole, trusted);
  for (std::size_t k = 0; k < of_seeds.size(); ++k)
    trusted[problem_.seeds[k].a] = confidence[problem_.seeds[k].a] = of_seeds[k];
  result.absences = reasons.verdict == Verdict::no_match ? unknown_absences(problem_)
                                                         : find_absences(overlay_, trusted);
  for (Vertex u = 0; u < problem_.a.size() && reasons.verdict != Verdict::no_match; ++u)
    confidence[u] = std::min(confidence[u], 1 - result.absences.a[u]);

  if (!rivals_.empty() && 1 - share() > decided && reasons.verdict != Verdict::no_match) {
    const Contender& rival = rivals_.front();
    reasons.rival =
        Rival{std::ranges::count(rival.differs, true), worth(problem_, rival.matching).overlap,
              comparison_->deciding_row(rival), rival_odds_[0] * share()};
  }
  result.judgement = explain(overlay_, finding_, reasons, posterior.common_edges, confidence);
  if (alternatives > 0) {
    result.alternatives = list_alternatives(overlay_, *peers_, posterior, trusted, confidence,
                                            contested, alternatives);
  }
  return result;
}

}  // namespace corrmatch::judge
