#include "search/selection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engines/mesh/likeness.hpp"
#include "model/channels.hpp"
#include "model/resemblance.hpp"
#include "model/residual.hpp"
#include "search/sequences.hpp"

namespace corrmatch::search {
namespace {

struct Row {
  std::string_view name;
  const Algorithm& algorithm;
  bool able;  ///< Its half of `grow` applies.
  bool suits;
  /// Seconds of one core. `auto` leaves it out if its first candidate would take longer.
  double slowest;
  /// A default run has the candidates that fit in these seconds, within the bounds that follow.
  double seconds;
  std::int64_t least;
  std::int64_t most;
};

/// `auto` runs each algorithm whose row suits the problem, in this order and once.
std::vector<Row> table(const Problem& problem, const Settings& settings) {
  using namespace algorithms;
  constexpr double any = 1e300;
  const Profile& profile = problem.profile;
  const double n = problem.b.size();
  const double degree = profile.mean_degree();
  const bool model = profile.like_model;
  const bool twins = profile.a.squared_degrees == profile.b.squared_degrees &&
                     problem.a.edges() == problem.b.edges() && problem.a.edges() > 0 &&
                     problem.a.size() == problem.b.size() && problem.prior.empty();
  const bool s3 = settings.objective == "s3";
  // Beyond this degree, the children of one pair fill megabytes.
  const bool trees = profile.without_hubs && degree <= 1000;
  const bool features = trees && profile.random && degree <= 60 && n > 1000;
  const bool cores = !trees || !profile.random;
  // Below this size, a matrix of all pairs is as quick as growing a match.
  const bool large = problem.a.size() > 3000;
  const bool geometry = profile.without_hubs && !profile.random && degree <= 50 && n > 150;
  const bool piece = corrmatch::mesh::is_piece(problem);
  // Up to degree 12 neighbourhoods are trees, unless the graph is small.
  const bool loops = profile.random && degree > std::min(12.0, n / 20);
  const bool table = has_random_weights(problem);
  const bool channels = table || count_channels(problem) > 1;
  // A matrix of this many pairs takes `anneal` 600 MB and a quarter minute.
  const bool fits = std::max(problem.a.size(), 64) * n <= 3e7;
  // The model's engines need more edges than tiny graphs have, and do not maximise other
  // objectives.
  const bool unusual = !model || problem.a.size() <= 64 || !problem.plain();
  // A default run should end within about a minute.
  const double slow = settings.candidates || settings.time_limit ? any : 10;
  const double brief = s3 ? 1 : any;  // Exchanges use the time better.
  const std::int64_t leads = problem.prior.attributes || !problem.leads().empty() ? 1 : 0;
  const bool attributed =
      problem.prior.attributes && problem.prior.attributes->agreements().any_used();
  const bool clustered = large && !geometry;
  // clang-format off
  return {
    // name      algorithm       able      suits                           slowest   seconds least   most
    {"exact",    exact,          true,     twins,                          any,      0,   1,         1},
    {"guided",   guided,         true,     attributed,                     any,      0,   1,         1},
    {"exchange", exchange,       s3,       true,                           any,      10,  2,         6},
    {"mesh",     algorithms::mesh, true,   geometry,                       any,      4,   1 + leads, 4},
    {"mesh",     algorithms::mesh, true,   piece,                          4 * slow, 0,   1 + leads, 2},
    {"grow",     sprout,         trees,    large && profile.random,        any,      2,   1,         2000},
    {"grow",     deep_sprout,    features, large,                          4 * slow, 0,   1,         1},
    {"grow",     hubs,           cores,    clustered,                      any,      0,   4 + leads, 5},
    {"sparse",   sparse,         true,     model && degree <= 12,          3 * slow, 18,  1,         200},
    {"dense",    dense_channels, channels, table || (loops && !large),     any,      20,  3,         700},
    {"dense",    dense,          !table,   loops && !large && n <= 6000,   any,      20,  3,         700},
    {"sparse",   sparse,         true,     model && degree <= 20,          3 * slow, 4.5, 1,         200},
    {"stream",   stream,         true,     model && degree > 20 && n > 6000, 8 * slow, 0, 1,         1},
    {"dense",    dense_channels, channels, loops && n <= 10000,            slow,     20,  3,         700},
    {"dense",    dense,          !table,   loops && n <= 20000,            slow,     20,  3,         700},
    {"sparse",   sparse,         true,     !model && !table,               s3 ? 1.0 : 6, 4.5, 1,     3},
    {"anneal",   anneal,         true,     unusual && fits,                table ? 1 : brief, 4, 2,  24},
    {"sets",     sets,           true,     false,                          any,      20,  8,         10000},
  };
  // clang-format on
}

Selected select(const Row& row, const Problem& problem, const Settings& settings) {
  Selected engine{row.name, &row.algorithm, row.algorithm.cost(problem, settings), 0};
  const Cost& cost = engine.cost;
  double left = row.seconds;
  for (const double seconds : cost.seconds_first) engine.budget += (left -= seconds) >= 0 ? 1 : 0;
  // An even number, so that two ranks share them.
  engine.budget +=
      2 * static_cast<std::int64_t>(std::clamp(left / cost.seconds_each / 2, 0.0, 1e9));
  engine.budget = std::clamp(engine.budget, row.least, row.most);
  if (!cost.endless) engine.budget = std::min(engine.budget, std::ssize(cost.seconds_first));
  return engine;
}

/// Returns whether the engine can run.
bool refuse_if_larger(Selected& engine, double bytes) {
  if (engine.cost.refusal.empty() && engine.cost.bytes > bytes) {
    engine.cost.refusal = fmt::format(
        "the {} engine needs {:.3g} GB in each rank, and the limit is {:.3g} GB; use fewer ranks "
        "on a node, more memory or another --engine",
        engine.name, engine.cost.bytes / 1e9, bytes / 1e9);
  }
  return engine.cost.refusal.empty();
}

}  // namespace

double Selected::seconds() const {
  double sum = 0;
  for (std::int64_t k = 0; k < budget; ++k)
    sum += k < std::ssize(cost.seconds_first) ? cost.seconds_first[k] : cost.seconds_each;
  return sum;
}

std::vector<Selected> select_engines(const Problem& problem, const Settings& settings,
                                     double bytes) {
  const bool automatic = settings.engine == "auto";
  // Where the attributes lead to the match, a default run has no need of other engines.
  const bool led = problem.prior.attributes && problem.prior.attributes->agreements().leading &&
                   !settings.candidates && !settings.time_limit;
  std::vector<Selected> chosen;
  std::vector<Selected> others;
  if (auto rest = automatic && !settings.exhaustive && !led ? residual(problem) : std::nullopt) {
    const auto view = std::make_shared<const Problem>(std::move(*rest));
    chosen = select_engines(*view, settings, bytes);
    std::erase_if(chosen, [](const Selected& engine) {
      return !engine.cost.refusal.empty() || engine.name == "exact";
    });
    for (Selected& engine : chosen) {
      engine.view = view;
      engine.budget = engine.budget / 8 + 1;  // It is only a guess that the rest is what matters.
      bytes -= engine.cost.bytes;
    }
  }
  const auto is_chosen = [&](const Row& row) {
    return std::ranges::any_of(chosen, [&](const Selected& engine) {
      return engine.algorithm == &row.algorithm && !engine.view;
    });
  };
  for (const Row& row : table(problem, settings)) {
    const bool allowed = automatic ? row.name != "sets" : row.name == settings.engine;
    if (!row.able || !allowed || is_chosen(row)) continue;
    Selected engine = select(row, problem, settings);
    const auto& first = engine.cost.seconds_first;
    const double seconds = first.empty() ? engine.cost.seconds_each : first[0];
    const bool wanted = !automatic || (row.suits && seconds <= row.slowest);
    if (refuse_if_larger(engine, bytes) && wanted) {
      bytes -= engine.cost.bytes;
      chosen.push_back(std::move(engine));
      if (settings.exhaustive || (led && automatic)) break;
    } else {
      if (!automatic || row.name != "exact") others.push_back(std::move(engine));
    }
  }
  std::stable_partition(chosen.begin(), chosen.end(),
                        [](const Selected& engine) { return engine.name == "exact"; });
  if (!chosen.empty()) return chosen;
  // The last resort is the smallest engine that can run.
  return {std::ranges::min(others, {}, [](const Selected& engine) {
    return std::pair(!engine.cost.refusal.empty(), engine.cost.bytes);
  })};
}

std::int64_t largest_team(const Cost& cost, const Settings& settings) {
  constexpr double least_seconds_each = 0.25;  // With less work, a member mostly waits.
  if (cost.seconds_shared == 0) return 1;
  if (settings.team > 0) return settings.team;
  return static_cast<std::int64_t>(std::clamp(cost.seconds_shared / least_seconds_each, 1.0, 1e9));
}

std::optional<std::int64_t> budget(const Problem& problem, const Settings& settings,
                                   const std::vector<Selected>& engines) {
  if (settings.exhaustive) {
    const std::int64_t count = Sequences(problem, *settings.seed_length).count();
    return std::min(count, settings.candidates.value_or(count));
  }
  if (settings.candidates || settings.time_limit) return settings.candidates;
  std::int64_t sum = 0;
  for (const Selected& engine : engines) sum += engine.budget;
  return sum;
}

}  // namespace corrmatch::search
