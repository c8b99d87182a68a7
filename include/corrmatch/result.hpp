// What a search found, and the state from which it can go on.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "corrmatch/graph.hpp"
#include "corrmatch/judgement.hpp"

namespace corrmatch {

/// One finished candidate. Its number is its position in `SearchState::candidates`.
struct CandidateRecord {
  std::string engine;
  std::int32_t variant = 0;   ///< The engine's schedule.
  std::vector<Pair> seeds{};  ///< The guessed pairs.
  std::int64_t overlap = 0;   ///< 0 when the engine dropped the candidate early.
  double objective = 0;
  Verdict standing = Verdict::no_match;  ///< The quick judgement that the early stop uses.
  std::vector<double> note{};            ///< What the engine keeps to plan later candidates.
  std::int32_t round = 0;                ///< Ranks wait for each other between rounds.
  std::int32_t rank = 0;
  double seconds = 0;      ///< Its own duration.
  double finished_at = 0;  ///< Seconds of search, over all launches, when it ended.
};

/// The match of one of the best candidates.
struct Leader {
  std::int64_t candidate = 0;
  Matching matching;
};

/// How far a candidate had come. Only the version that wrote it can continue it.
struct Unfinished {
  std::int64_t candidate = 0;
  std::vector<double> figures{};  ///< One for each finished stage.
  Matching matching{};            ///< After the last of them, from the smaller graph.
  std::int64_t draws = 0;         ///< Of random numbers, by then.
};

/// The first candidates of the global order, with no gaps. It does not depend on the ranks.
struct SearchState {
  std::vector<CandidateRecord> candidates;
  std::vector<Leader> leaders;  ///< Best first.
  double seconds = 0;           ///< Of search, over all launches.
  /// The candidates before this one are of another order, from a version with other engines. Their
  /// best matchings still count.
  std::int64_t inherited = 0;
  std::vector<Unfinished> unfinished{};
  /// What the run has learned of the vertex attributes. The candidates were scored with it.
  std::vector<double> learned{};
};

/// Why a search ended.
enum class Ending { solved, exhausted, budget, time_limit, cancelled };

/// What the match learned of one attribute, or of several columns that it took as one vector.
struct AttributeFit {
  std::string name;
  double agreement = 0;  ///< Between partners: 0 is chance, and 1 is always equal.
  double nats = 0;       ///< The evidence that it gives a true pair, on average. 0: it is ignored.
};

struct Result {
  /// One row for each vertex of the smaller graph, in the order of A, less those below
  /// `min_confidence` and those that `same` leaves no partner. The score is the probability that
  /// the row is right.
  std::vector<ScoredPair> rows;
  /// For each vertex of the smaller graph, its `Settings::alternatives` likeliest partners.
  std::vector<ScoredPair> alternatives;
  Judgement judgement;
  std::int64_t common_edges = 0;  ///< The overlap (2.28) of the whole match, before any filter.
  double objective = 0;
  std::int64_t candidates_tried = 0;
  std::string engine;       ///< Of the winner.
  std::vector<Pair> seeds;  ///< That the winner guessed.
  Ending ending = Ending::exhausted;
  double seconds = 0;
  double seconds_to_best = 0;
  double seconds_judging = 0;
  std::vector<std::string> notes;  ///< For the user, such as a direction that only one graph had.
  SearchState state;               ///< Filled on rank 0 when `Hooks::keep_state` is set.
  /// For each vertex of A, and of B, the probability that the other graph lacks it.
  std::vector<float> absent_a;
  std::vector<float> absent_b;
  /// The vertices that `Settings::same` leaves no partner. Of the smaller graph, all that have no
  /// row for that reason; of the larger, those that fit no vertex of the other.
  std::vector<Vertex> partnerless_a;
  std::vector<Vertex> partnerless_b;
  std::vector<AttributeFit> attributes;
  /// With `Settings::shared_names`, the pairs of equal names that the edges contradict.
  std::vector<Pair> doubtful_names;
};

}  // namespace corrmatch
