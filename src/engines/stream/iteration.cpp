#include "engines/stream/iteration.hpp"

#include <boost/sort/spreadsort/integer_sort.hpp>
#include <cmath>
#include <limits>
#include <numeric>

#include "control/team.hpp"
#include "engines/stream/echo.hpp"
#include "graph/rows.hpp"
#include "numeric/steps.hpp"

namespace corrmatch::stream {
namespace {

// bench/stream_steps.cpp shows what these six do to a run.

/// Messages level off at this likelihood ratio. With more, false pairs confirm each other.
constexpr double cap = 150;
/// The next three have a value for the shortest lists, and one for those of a sixty-fourth of a
/// row.
struct ByLength {
  double shortest;
  double longest;
  double of(const Problem& problem) const {
    return std::lerp(
        shortest, longest,
        std::min(64.0 * static_cast<double>(list_length(problem)) / problem.b.size(), 1.0));
  }
};
/// The votes of long lists are not independent, and at full strength the ratios outgrow the truth.
constexpr ByLength vote_share{1.1, 0.72};
/// An unlisted pair is taken to send this share of the least listed message.
constexpr ByLength baseline{0.05, 0.35};
/// The lists repeat part of what the features say, and more for each vertex of a tree.
constexpr ByLength feature_share{0.75, 0.7};
constexpr double share_decay = 0.93;
/// A first guess: a message of m nats multiplies the votes for its pair by exp(`usual_echo` · m).
constexpr double usual_echo = 1.5;

/// The features of every pair: those of the trees of up to six vertices, and a few more.
constexpr std::size_t coarse_count = 40;
/// The value of 1 in the features of B, and in the weighted ones of A.
constexpr float column_unit = 128;
constexpr float row_unit = 1024;
/// The columns that estimate a row's mean odds, and that are scanned between two prunings of its
/// hits.
constexpr Vertex stride = 1024;
/// A pair is a hit from this many nats below the last lists, since its scaling and fine features
/// are not yet known.
constexpr float margin = 0.4F;
/// The likelihood ratio below which no pair is worth listing, in nats.
constexpr float least_listed = 1.3F;

std::int16_t fixed(float value) { return static_cast<std::int16_t>(std::lrint(value)); }

/// Keeps the greatest `count` hits if there are more, and raises the bar to them.
void prune(std::vector<Hit>& hits, std::int64_t count, float& bar) {
  if (std::ssize(hits) <= count) return;
  std::ranges::nth_element(hits, hits.begin() + count, std::greater(), &Hit::log_odds);
  bar = hits[count].log_odds;
  hits.resize(count);
}

/// For each vertex, the sum of `values` over its neighbours in each term.
std::vector<float> around(const Objective& objective, Adjacency Term::*side,
                          const std::vector<std::int64_t>& values) {
  std::vector<float> sums(values.size());
  for (const Term& term : objective.terms) {
    for (Vertex u = 0; u < std::ssize(sums); ++u) {
      poll_at(u);
      std::int64_t sum = 0;
      for (const Vertex x : (term.*side).neighbours(u)) sum += values[x];
      sums[u] += static_cast<float>(sum);
    }
  }
  return sums;
}

float relative_degree(const Adjacency& graph, Vertex u) {
  return static_cast<float>(graph.degree(u) / std::max(mean_degree(graph), 1e-9));
}

}  // namespace

std::int64_t list_length(const Problem& problem) {
  constexpr std::int64_t longest = 256;
  constexpr std::int64_t few_entries = 16'000'000;  // Small graphs may have longer lists.
  const std::int64_t n = problem.b.size();
  return std::clamp<std::int64_t>(n / 64, 4, std::max(longest, few_entries / n));
}

Iteration::Iteration(const Problem& problem, FeaturePair features, double rho, Matching seeds)
    : problem_(problem), features_(std::move(features)), rho_(rho), seeds_(std::move(seeds)) {
  double degrees = 0;
  for (const Term& term : problem.objective.terms) {
    graphs_.push_back(term.b);
    degrees += mean_degree(term.b);
  }
  degree_ = std::max(degrees / static_cast<double>(graphs_.size()), 1.0);
}

/// What a pair of this level adds to the log odds of its neighbouring pairs, beyond an unlisted
/// one.
double Iteration::message(int level) const {
  const auto vote = [&](int of) {
    const double ratio = std::exp(of / double{Entry::levels_per_nat});
    return std::log1p(rho_ * ratio / (1 + ratio / cap) / degree_);
  };
  return level < lists_.least_level
             ? 0
             : vote_share.of(problem_) *
                   (vote(level) - baseline.of(problem_) * vote(lists_.least_level));
}

std::size_t Iteration::fine_count() const {
  return (weights_.size() - coarse_count + fine_block - 1) / fine_block * fine_block;
}

void Iteration::weigh_features(bool alone) {
  weights_.clear();
  for (const int size : features_.a->sizes()) {
    const double correlation = std::pow(rho_, size);
    const double share =
        alone || size == 1 ? 1 : feature_share.of(problem_) * std::pow(share_decay, size - 2);
    weights_.push_back(static_cast<float>(share * correlation / (1 - correlation * correlation)));
  }

  const Vertex size = problem_.b.size();
  const std::size_t count = weights_.size();
  column_features_.resize((size + column_group) * coarse_count);
  column_fine_.resize(size * fine_count());
  columns_.resize(size);
  numeric::in_steps(0, size, stride, [&](std::int64_t first, std::int64_t last) {
    std::vector<float> features(count);
    for (auto v = static_cast<Vertex>(first); v < last; ++v) {
      features_.b->describe(v, no_vertex, features);
      columns_[v] = {0, relative_degree(problem_.b.skeleton, v), 0};
      for (std::size_t k = 0; k < count; ++k) {
        const bool coarse = k < coarse_count;
        (coarse ? column_features_[v * coarse_count + k]
                : column_fine_[v * fine_count() + k - coarse_count]) =
            fixed(column_unit * features[k]);
        (coarse ? columns_[v].offset : columns_[v].fine_offset) -=
            weights_[k] * weights_[k] * features[k] * features[k] / 2;
      }
    }
  });
}

/// Finds the messages, and the means that centre their votes.
void Iteration::read_lists() {
  const Vertex rows = problem_.a.size();
  const Vertex columns = problem_.b.size();
  // A byte must hold the messages that meet in one line.
  const double meeting = degree_ * static_cast<double>(lists_.entries.size()) / rows / columns;
  messages_.unit =
      static_cast<float>(message(Entry::levels - 1) / std::clamp(64 / (1 + meeting), 4.0, 40.0));
  for (int level = 0; level < Entry::levels; ++level)
    messages_.sizes[level] = static_cast<std::uint8_t>(std::lrint(message(level) / messages_.unit));

  std::vector<std::int64_t> by_row(rows);
  std::vector<std::int64_t> by_column(columns);
  const auto [first, last] = team::share(rows, lanes);
  for (auto u = static_cast<Vertex>(first); u < last; ++u) {
    poll_at(u);
    for (const Entry entry : lists_[u]) {
      by_row[u] += messages_.sizes[entry.level];
      by_column[entry.column] += messages_.sizes[entry.level];
    }
  }
  team::add(by_row);
  team::add(by_column);
  const auto degree = static_cast<float>(degree_);
  const std::vector<float> of_columns = around(problem_.objective, &Term::b, by_column);
  for (Vertex v = 0; v < columns; ++v)
    columns_[v].mean_votes = messages_.unit * of_columns[v] * degree / static_cast<float>(rows);
  std::vector<float>& of_rows = messages_.row_votes = around(problem_.objective, &Term::a, by_row);
  const auto mean = static_cast<float>(std::accumulate(of_rows.begin(), of_rows.end(), 0.0) / rows);
  for (Vertex u = 0; u < rows; ++u) {
    of_rows[u] -= mean * relative_degree(problem_.a.skeleton, u);
    of_rows[u] *= messages_.unit * degree / static_cast<float>(columns);
  }
}

/// Scans a sample of the rows with a guess of the echo, to find the true one.
void Iteration::measure_echo() {
  for (int level = 0; level < Entry::levels; ++level)
    unechoed_[level] = static_cast<float>(std::exp(-usual_echo * message(level)));
  const Vertex size = problem_.a.size();
  const team::Share mine = team::share(std::min(size, (size / 256 / lanes + 4) * lanes), lanes);
  Echo echo(earlier_.least_level);
  numeric::in_steps(mine.first, mine.last, lanes, [&](std::int64_t first, std::int64_t last) {
    Panel panel;
    fill(static_cast<Vertex>(first), static_cast<int>(last - first), panel);
    Tally tally;
    tally.readings.resize(panel.exceptions.size());
    const Lanes log_means = sweep(panel, tally);
#pragma omp critical(stream_echo)
    for (std::size_t i = 0; i < tally.readings.size(); ++i) {
      const Exception& exception = panel.exceptions[i];
      const auto [votes, log_odds] = tally.readings[i];
      if (exception.level > 0)
        echo.add(exception.level, votes, exception.keep, log_odds - log_means[exception.lane]);
    }
  });
  unechoed_ = echo.unechoed_shares();
}

void Iteration::add_exceptions(Vertex u, int lane, std::vector<Exception>& exceptions) const {
  if (!earlier_.empty()) {
    for (const Entry entry : earlier_[u])
      exceptions.push_back({static_cast<Vertex>(entry.column), lane, unechoed_[entry.level], 0,
                            static_cast<int>(entry.level)});
  }
  const float nats_per_edge = Noise(problem_.profile, rho_).nats_per_edge;
  problem_.objective.for_each_gain(seeds_, u, [&](Vertex v, float worth) {
    exceptions.push_back({v, lane, 1, nats_per_edge * worth});
  });
  std::vector<Vertex> nominees;
  problem_.prior.evidence.nominate(u, nominees);
  problem_.prior.hints.nominate(u, nominees);
  std::ranges::sort(nominees);
  nominees.erase(std::unique(nominees.begin(), nominees.end()), nominees.end());
  for (const Vertex v : nominees)
    exceptions.push_back({v, lane, 1, problem_.prior.log_odds(u, v, {nats_per_edge})});
}

/// A row's messages are added up apart from the other rows', where they stay in cache.
void Iteration::fill_lines(Vertex first, int rows, Panel& panel) const {
  panel.height = ((columns_.size() / lanes + 1) | 1) * lanes;  // An odd number of cache lines.
  panel.lines.resize(panel.graphs.size() * panel.height);
  auto& sums = panel.rows;
  sums.resize(strip * panel.height);
  const ByLevel<std::uint8_t> sizes = messages_.sizes;
  for (std::size_t term = 0; term < panel.graphs.size(); ++term) {
    for (int byte = 0; byte < lanes; ++byte) {
      const int lane = Line::lane_of(byte);
      const auto around = lane < rows ? problem_.objective.terms[term].a.neighbours(first + lane)
                                      : std::span<const Vertex>();
      std::uint8_t* row = sums.data() + byte % strip * panel.height;
      for (std::size_t i = 0; i < around.size(); ++i) {
        const auto later = lists_[around[std::min(i + 2, around.size() - 1)]];
        for (std::size_t k = 0; k < later.size(); k += lanes / sizeof(Entry))
          __builtin_prefetch(&later[k]);
        for (const Entry entry : lists_[around[i]])
          row[entry.column] =
              static_cast<std::uint8_t>(std::min(row[entry.column] + sizes[entry.level], 255));
      }
      if ((byte + 1) % strip == 0)
        turn_into_lines(sums.data(), panel.height, byte + 1 - strip,
                        &panel.lines[term * panel.height]);
    }
  }
}

void Iteration::fill(Vertex first, int rows, Panel& panel) const {
  const std::size_t columns = columns_.size();
  panel.feature_pairs = coarse_count / 2;
  panel.fine_count = static_cast<int>(fine_count());
  panel.column_fine = column_fine_.data();
  panel.fine.assign(fine_count() * lanes, 0);
  panel.fine_offsets.fill(0);
  panel.column_features = column_features_.data();
  panel.feature_unit = 1 / (row_unit * column_unit);
  panel.graphs = std::span(graphs_).first(lists_.empty() ? 0 : graphs_.size());
  panel.vote_unit = messages_.unit;
  panel.columns = columns_;
  panel.most =
      std::log(static_cast<float>(columns) / 4);  // A true pair is no part of its row's mean.
  panel.features.assign(coarse_count * lanes, 0);
  fill_lines(first, rows, panel);
  panel.exceptions.clear();
  panel.offsets.fill(-std::numeric_limits<float>::max());
  std::vector<float> features(weights_.size());
  for (int lane = 0; lane < rows; ++lane) {
    const Vertex u = first + lane;
    features_.a->describe(u, no_vertex, features);
    panel.offsets[lane] = 0;
    for (std::size_t k = 0; k < features.size(); ++k) {
      const float weighted = weights_[k] * features[k];
      const bool coarse = k < coarse_count;
      (coarse ? panel.features[panel.place(lane, k)]
              : panel.fine[lane * fine_count() + k - coarse_count]) = fixed(row_unit * weighted);
      (coarse ? panel.offsets : panel.fine_offsets)[lane] -= weighted * weighted / 2;
    }
    panel.degrees[lane] = relative_degree(problem_.a.skeleton, u);
    panel.mean_votes[lane] = lists_.empty() ? 0 : messages_.row_votes[u];
    add_exceptions(u, lane, panel.exceptions);
  }
  boost::sort::spreadsort::integer_sort(
      panel.exceptions.begin(), panel.exceptions.end(),
      [](const Exception& exception, unsigned shift) { return exception.column >> shift; },
      [](const Exception& x, const Exception& y) { return x.column < y.column; });
}

/// Finds the hits of each row, and returns the logarithm of its mean odds.
Lanes Iteration::sweep(Panel& panel, Tally& tally) const {
  const Vertex columns = problem_.b.size();
  const std::int64_t longest = 2 * list_length(problem_);
  Tally pilot;
  pilot.bars.fill(std::numeric_limits<float>::infinity());
  scan(panel, 0, std::min(stride, columns), pilot);
  for (int lane = 0; lane < lanes; ++lane) {
    // One true pair in the sample would be no estimate, and the features alone are a fair one.
    const float mean = pilot.row_sums[lane] / static_cast<float>(std::min(stride, columns));
    panel.offsets[lane] -= std::clamp(std::log(mean), -4.0F, 4.0F);
    tally.hits[lane].clear();
  }
  tally.row_sums.fill(0);
  tally.bars.fill(std::max(static_cast<float>(lists_.least_level) / Entry::levels_per_nat - margin,
                           least_listed));
  for (Vertex first = 0; first < columns; first += stride) {
    scan(panel, first, std::min(first + stride, columns), tally);
    for (int lane = 0; lane < lanes; ++lane) {
      if (std::ssize(tally.hits[lane]) > 2 * longest)
        prune(tally.hits[lane], longest, tally.bars[lane]);
    }
  }
  Lanes log_means{};
  for (int lane = 0; lane < lanes; ++lane) {
    prune(tally.hits[lane], longest, tally.bars[lane]);
    log_means[lane] = std::log(tally.row_sums[lane] / static_cast<float>(columns));
  }
  return log_means;
}

void Iteration::step() {
  if (earlier_.empty()) weigh_features(lists_.empty());
  if (!lists_.empty()) {
    read_lists();
    // At first the echo returns through the features, of which the lists are the likeliest pairs.
    if (earlier_.empty()) earlier_ = lists_;
    measure_echo();
  }

  const Vertex size = problem_.a.size();
  const team::Share mine = team::share(size, lanes);
  std::vector<std::vector<Entry>> rows(mine.last - mine.first);
  std::vector<Panel> panels(omp_get_max_threads());
  std::vector<Tally> tallies(
      panels.size(),
      {.hits = {}, .readings = {}, .column_sums = std::vector<std::int64_t>(columns_.size())});
  numeric::in_steps(mine.first, mine.last, lanes, [&](std::int64_t first, std::int64_t last) {
    Panel& panel = panels[omp_get_thread_num()];
    fill(static_cast<Vertex>(first), static_cast<int>(last - first), panel);
    Tally& tally = tallies[omp_get_thread_num()];
    const Lanes log_means = sweep(panel, tally);
    for (int lane = 0; lane < last - first; ++lane) {
      std::vector<Entry>& row = rows[first - mine.first + lane];
      row.reserve(tally.hits[lane].size());
      for (const auto [column, log_odds] : tally.hits[lane])
        row.push_back({static_cast<std::uint32_t>(column) % Entry::most_columns,
                       Entry::level_of(log_odds - log_means[lane])});
    }
  });
  panels = {};

  std::vector<std::int64_t>& sums = tallies[0].column_sums;
  for (const Tally& tally : std::span(tallies).subspan(1))
    std::ranges::transform(sums, tally.column_sums, sums.begin(), std::plus());
  team::add(sums);
  const double mean =
      std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(sums.size());
  std::vector<float> excess(sums.size());
  for (std::size_t v = 0; v < sums.size(); ++v) {
    excess[v] = static_cast<float>(std::log((static_cast<double>(sums[v]) + 1) / (mean + 1)));
    columns_[v].offset -= excess[v];
  }
  for (auto& row : rows) {
    for (Entry& entry : row)
      entry.level = Entry::level_of(static_cast<float>(entry.level) / Entry::levels_per_nat -
                                    excess[entry.column]);
  }

  earlier_ = std::move(lists_);
  lists_ = pool_lists(std::move(rows), list_length(problem_) * size);
}

}  // namespace corrmatch::stream
