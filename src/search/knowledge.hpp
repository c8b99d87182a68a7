// Learning what the vertex attributes are worth, before and after the search.
//
// A match that was sought with a column agrees on it whether or not the column is true. So a column
// becomes evidence only after it has agreed on rows for which the search did not see it.
#pragma once

#include <functional>

#include "model/resemblance.hpp"
#include "search/search.hpp"

namespace corrmatch::search {

/// A problem, and the attributes that it may take as evidence.
class Knowledge {
 public:
  /// Collective: searches a problem with these settings. It has no hooks unless it `is_final`.
  using Searcher = std::function<Findings(const Problem&, const Settings&, bool is_final)>;

  /// Throws `InputError` for attributes that the settings name in vain, and for seeds that
  /// disagree.
  Knowledge(Problem bare, const Settings& settings);

  /// Without the attributes, but with the stand-ins of `--same`.
  const Problem& bare() const { return bare_; }
  /// With the attributes as they are guessed to be.
  Problem guessed() const;
  /// Of the last search.
  const Problem& problem() const { return problem_; }
  /// For `SearchState::learned`. Empty if there is nothing to learn.
  std::vector<double> learned() const;

  /// Collective. Learns, unless an earlier launch has, and searches with what it learned.
  Findings search(std::span<const double> earlier, const Searcher& searcher, Watch& watch,
                  Communicator& communicator);

  /// Whether the pair is one of the user's vertices that `--same` allows.
  bool is_real(Vertex u, Vertex v) const;
  /// Adds what became of the attributes, the names and the constraint. `confidence` is by row.
  void report(const Matching& matching, const std::vector<float>& confidence, Result& result) const;

 private:
  class Learning;

  Problem bare_;
  const Settings& settings_;
  std::shared_ptr<const Columns> columns_;  ///< Null if there are none.
  Agreements agreements_;
  Problem problem_;
};

}  // namespace corrmatch::search
