// The one global order of candidates. It depends on neither the ranks nor the limits of a run.
#pragma once

#include <memory>
#include <vector>

#include "corrmatch/result.hpp"
#include "search/selection.hpp"

namespace corrmatch::search {

/// A global round joins the next round of each engine, in their order. An engine that has reached
/// its default budget waits until all have, and then every budget doubles. The default run is thus
/// the start of any longer one.
class Order {
 public:
  /// Its candidates are numbered from `first`.
  Order(const Problem& problem, const Settings& settings, const std::vector<Selected>& engines,
        std::int64_t first);

  /// Plans the next round, once every earlier candidate has been observed. It may be empty.
  void begin_round();
  /// The number after the current round's last.
  std::int64_t end() const { return end_; }
  /// The current round, from 0.
  int round() const { return rounds_ - 1; }

  struct Entry {
    Engine* engine = nullptr;
    std::string_view name;
    const Candidate& candidate;
    std::uint64_t stream = 0;
    std::int64_t siblings = 1;      ///< Its engine's candidates in this round.
    std::int64_t team = 1;          ///< The most ranks that should share it.
    const Problem* view = nullptr;  ///< What its engine sees, if that is not the whole problem.
  };
  /// A candidate of the current round, by its global number.
  Entry operator[](std::int64_t index) const;

 private:
  struct Member {
    std::string_view name;
    std::unique_ptr<Engine> engine;
    std::int64_t quota = 0;          ///< Candidates that it may have had by the end of this round.
    std::int64_t given = 0;          ///< Candidates that it has had, this round's included.
    std::vector<Candidate> round{};  ///< Its own current one.
    std::int64_t first = 0;          ///< Its part of the global round, as positions in its own.
    std::int64_t last = 0;
    bool spent = false;
    const Problem* view = nullptr;
    std::int64_t team = 1;
  };

  /// Returns the size of the round.
  std::int64_t take_parts();

  std::vector<Member> members_;
  std::int64_t begin_ = 0;
  std::int64_t end_ = 0;
  int rounds_ = 0;
};

}  // namespace corrmatch::search
