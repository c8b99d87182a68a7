// The two presets. Each line of `apply_preset` gives the printed value, then the practical one.
#include "engines/sets/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "engines/sets/initialise.hpp"
#include "engines/sets/settings.hpp"
#include "graph/rows.hpp"

namespace corrmatch::sets {
namespace {

/// Without --rho. It only weighs the rounds, and is about the least at which a dozen seeds succeed.
constexpr double assumed_rho = 0.8;
/// More sets repeat the same few dozen quadratic functions of the first degrees.
constexpr int practical_count = 200;
/// K directions give 2^(K−1) distinct sets: with fewer seeds, too few to be worth a round.
constexpr int least_seeds_to_iterate = 6;
/// Further seeds are kept in the match but grow no sets, which bounds the cubic cost of round 0.
constexpr int max_seed_sets = 1024;

bool is_paper(const Settings& settings) { return settings.sets.preset == "paper"; }

Law law_of(const Problem& problem, const Settings& settings) {
  return {std::max(1.0, (problem.a.size() + problem.b.size()) / 2.0),
          (density(problem.a.skeleton) + density(problem.b.skeleton)) / 2,
          settings.rho.value_or(assumed_rho)};
}

void apply_preset(const SetsSettings& s, bool paper, Parameters& p) {
  const double max_density = s.max_density.value_or(paper ? 0.5 : 1);
  p.keep = std::min(s.keep.value_or(1), p.input.q > max_density ? max_density / p.input.q : 1);
  p.orient = s.orient.value_or(paper);
  p.threshold = Threshold(s.threshold.value_or(paper ? 10 : 1));
  p.smoothing = s.smoothing.value_or(paper ? 1 : 0);
  p.per_direction = s.per_direction.value_or(paper ? 12 : 6);
  p.band = s.band.value_or(0.1);
  p.band_share = s.band_share.value_or(0.75);
  p.resamples = static_cast<int>(s.resamples.value_or(paper ? 100 : 1));
  p.project = s.project.value_or(true);
  p.measured = s.measured.value_or(!paper);
  p.all_rounds = s.all_rounds.value_or(!paper);
  p.membership = s.membership.value_or(!paper);
  p.first_fit = s.first_fit.value_or(paper);
  p.fit_level = s.fit_level.value_or(0.01);
  p.algorithm_1 = s.algorithm_1.value_or(paper);
  p.accept_count = s.accept_count.value_or(p.input.rho * p.input.rho * p.input.n * p.input.q / 100);
  p.release_count = s.release_count.value_or(p.accept_count / 10);
}

/// K₁, K₂, … from the user's list, or the practical count. The last one repeats.
void list_counts(const SetsSettings& s, Parameters& p) {
  const std::int64_t by_default = p.counts[0] >= least_seeds_to_iterate ? 1 : 0;
  const std::int64_t rounds =
      s.rounds.value_or(s.counts.empty() ? by_default : std::ssize(s.counts));
  for (std::int64_t t = 0; t < rounds; ++t) {
    p.counts.push_back(s.counts.empty()
                           ? practical_count
                           : static_cast<int>(s.counts[std::min(t, std::ssize(s.counts) - 1)]));
  }
}

/// (2.9), until (2.23). Returns why that fails, or nothing.
std::string grow_counts(const SetsSettings& s, double log10_of_varkappa, Parameters& p) {
  const double varkappa = s.varkappa.value_or(std::pow(10.0, log10_of_varkappa));
  const double enough = std::pow(std::log(p.law.n), s.stop_power.value_or(2));
  while (s.rounds ? std::ssize(p.counts) <= *s.rounds : p.counts.back() < enough) {
    const double last = p.counts.back();
    const double next = std::floor(last * last / varkappa);
    if (next < 1 || (!s.rounds && next <= last)) {
      return fmt::format(
          "the number of sets cannot grow from {}, as (2.9) divides its square by varkappa = "
          "10^{:.1f} (set --sets-counts or --sets-varkappa)",
          last, log10_of_varkappa);
    }
    if (next > max_sets) {
      return fmt::format("(2.9) gives {:.0f} sets in round {}, and the limit is {}", next,
                         p.counts.size(), max_sets);
    }
    p.counts.push_back(static_cast<int>(next));
  }
  return {};
}

void add_remarks(const Settings& settings, Parameters& p) {
  p.remarks.push_back(fmt::format("preset {}; rho {} {:.3g}; q_hat = {:.3g}, rho_hat = {:.3g}",
                                  settings.sets.preset, settings.rho ? "given as" : "assumed to be",
                                  p.input.rho, p.law.q, p.law.rho));
  p.remarks.push_back(fmt::format("chi = {}, d_chi = {}, theta = {:.3g}, varsigma = {:.3g}",
                                  p.depth, p.first.least_arcs, p.first.theta, p.first.varsigma));
  p.remarks.push_back(fmt::format("the threshold {:g} gives sets of density {:.3g}",
                                  p.threshold.level(), p.threshold.density()));
}

}  // namespace

Parameters resolve(const Problem& problem, const Settings& settings, int seeds) {
  const SetsSettings& s = settings.sets;
  const bool paper = is_paper(settings);
  Parameters p;
  p.input = law_of(problem, settings);
  apply_preset(s, paper, p);
  p.law = p.orient ? oriented(thinned(p.input, p.keep)) : thinned(p.input, p.keep);
  p.counts = {std::min(seeds, max_seed_sets)};
  p.depth = s.depth ? static_cast<int>(*s.depth) : choose_depth(p.law, p.counts[0]);
  p.first = predict_first_sets(p.law, p.depth);
  add_remarks(settings, p);

  const double varkappa =
      s.varkappa ? std::log10(*s.varkappa) : log10_varkappa(p.threshold, p.law.rho);
  const double needed =
      log10_seeds_needed(p.threshold, p.law.rho, p.first, varkappa, s.slack.value_or(1.01));
  if (paper) {
    p.remarks.push_back(fmt::format("varkappa = 10^{:.1f} by (2.9)", varkappa));
    p.remarks.push_back(fmt::format("log10 K_0 = {:.1f} by (2.24)", needed));
  }

  std::vector<std::string> obstacles;
  if (seeds == 0 && paper) {
    obstacles.push_back(fmt::format(
        "(2.24) asks for K_0 = 10^{:.1f} seeds among {} vertices (give --seeds or --seed-length)",
        needed, problem.a.size()));
  } else if (seeds == 0) {
    obstacles.emplace_back("it needs at least one seed, known or guessed");
  } else if (seeds > problem.a.size()) {
    obstacles.push_back(
        fmt::format("{} seeds need more than {} vertices", seeds, problem.a.size()));
  } else if (s.counts.empty() && (paper || s.varkappa || s.stop_power)) {
    if (std::string why = grow_counts(s, varkappa, p); !why.empty()) obstacles.push_back(why);
  } else {
    list_counts(s, p);
  }
  const bool iterates = p.counts.size() > 1 || (paper && !obstacles.empty());
  if (iterates && p.threshold.density() * p.law.n < 1) {
    obstacles.push_back(fmt::format("sets of density {:.3g} are empty (lower --sets-threshold)",
                                    p.threshold.density()));
  }
  if (p.algorithm_1 && p.release_count > p.accept_count) {
    obstacles.push_back(fmt::format(
        "Algorithm 1 may never end with --sets-release-count {:g} above --sets-accept-count {:g}",
        p.release_count, p.accept_count));
  }
  p.refusal = fmt::format("{}", fmt::join(obstacles, "; "));
  if (p.refusal.empty()) {
    p.remarks.push_back(fmt::format("sets in each round: {}", fmt::join(p.counts, ", ")));
  }
  return p;
}

int guessed_length(const Problem& problem, const Settings& settings) {
  if (settings.seed_length) {
    return static_cast<int>(std::min<std::int64_t>(*settings.seed_length, problem.a.size() + 1));
  }
  if (is_paper(settings)) return 0;
  // A seed tells at most a nat or two of the log n that name a vertex, and seeded matching takes
  // over well before the end. Longer sequences are too unlikely to be guessed.
  const int wanted = std::max(2, static_cast<int>(std::lround(std::log1p(problem.a.size()) / 2)));
  return std::max(0, std::min(wanted, problem.a.size()) - static_cast<int>(problem.seeds.size()));
}

}  // namespace corrmatch::sets
