// Ranks work alone through a stretch of a round, then exchange the records of what they finished.
// Records are accepted strictly in the global order, and only accepted ones can end the search, so
// work that a fast rank did beyond the end changes nothing.
#include "search/search.hpp"

#include <bit>
#include <limits>
#include <map>

#include "judge/judge.hpp"
#include "model/resemblance.hpp"
#include "model/worth.hpp"
#include "numeric/borrowed_cores.hpp"
#include "parallel/collective.hpp"
#include "parallel/message.hpp"
#include "refine/refine.hpp"
#include "refine/stages.hpp"
#include "refine/symmetric_score.hpp"
#include "refine/votes.hpp"
#include "search/leaders.hpp"
#include "search/order.hpp"
#include "search/stopping.hpp"
#include "search/teams.hpp"

namespace corrmatch::search {
namespace {

using parallel::on_every_rank;

struct Finished {
  std::int64_t index = 0;
  CandidateRecord record{};
  bool held = false;  ///< Its rank has kept the matching.
};

void fields(auto& each, Finished& finished) {
  each(finished.index, finished.record, finished.held);
}

class Search {
 public:
  Search(const Problem& problem, const Settings& settings, const std::vector<Selected>& engines,
         const Hooks& hooks, Watch& watch, Communicator& communicator, Watch::Moment until,
         judge::SharedTraits traits)
      : problem_(problem),
        settings_(settings),
        engines_(engines),
        hooks_(hooks),
        watch_(watch),
        communicator_(communicator),
        budget_(budget(problem, settings, engines)),
        at_budget_(settings.exhaustive && budget_ != settings.candidates ? Ending::exhausted
                                                                         : Ending::budget),
        order_(problem, settings, engines, 0),
        stopping_(problem, settings, engines),
        pace_(communicator, watch, until),
        is_main_(until == Watch::searching),
        traits_(std::move(traits)) {
    if (hooks.resume != nullptr) replay(*hooks.resume);
    if (is_main_) watch.progress.budget = budget_;
  }

  Findings run() && {
    std::int64_t largest = 1;
    for (const Selected& engine : engines_)
      largest = std::max(largest, largest_team(engine.cost, settings_));
    teams_.emplace(communicator_, pace_, teams_of(largest));
    do {
      if (!ending_) advance();
      if (hooks_.keep_state) save();
    } while (!ending_);
    return std::move(*this).findings();
  }

 private:
  double seconds() const { return earlier_seconds_ + watch_.seconds(); }

  /// The fewest teams with at most so many members.
  std::int64_t teams_of(std::int64_t members) const {
    return (communicator_.size() - 1) / members + 1;
  }

  /// The teams that there are for a candidate: by default no more than can be busy.
  int teams_for(std::int64_t index) const {
    const Order::Entry entry = order_[index];
    const std::int64_t fewest = std::bit_ceil(static_cast<std::uint64_t>(teams_of(entry.team)));
    return teams_->possible(std::max(fewest, settings_.team > 0 ? 1 : entry.siblings));
  }

  /// Moves to this rank's next candidate, or to the end of the round.
  void skip_others() {
    for (next_ = std::max(next_, accepted_); next_ < order_.end(); ++next_) {
      const int teams = teams_for(next_);
      if (next_ % teams == teams_->own(teams)) break;
    }
  }

  /// Begins the order anew after these candidates.
  void inherit(std::int64_t count) {
    order_ = Order(problem_, settings_, engines_, count);
    if (budget_ && !settings_.candidates) *budget_ += count - state_.inherited;
    state_.inherited = count;
  }

  bool is_next_in_order(const CandidateRecord& record) {
    if (accepted_ == order_.end()) order_.begin_round();
    if (accepted_ == order_.end()) return false;
    const Order::Entry next = order_[accepted_];
    return next.name == record.engine && next.candidate.variant == record.variant;
  }

  /// Lets the engines see an earlier launch's candidates as if they had just run.
  void replay(const SearchState& earlier) {
    earlier_seconds_ = earlier.seconds;
    inherit(earlier.inherited);
    std::map<std::int64_t, const Matching*> matchings;
    for (const Leader& leader : earlier.leaders) matchings[leader.candidate] = &leader.matching;
    for (const CandidateRecord& stored : earlier.candidates) {
      if (accepted_ >= state_.inherited && !is_next_in_order(stored))
        inherit(std::ssize(earlier.candidates));
      Finished finished{accepted_, stored, matchings.contains(accepted_)};
      finished.record.seeds = problem_.reoriented(stored.seeds);
      if (finished.held && communicator_.rank() == 0) {
        const Matching& matching = *matchings[accepted_];
        leaders_.hold(accepted_, stored.objective,
                      problem_.swapped ? inverse(matching, problem_.a.size()) : matching);
      }
      ending_.reset();
      accept(std::move(finished), 0);
    }

    for (const Unfinished& unfinished : earlier.unfinished) {
      if (state_.inherited == earlier.inherited) journals_[unfinished.candidate] = unfinished;
    }
  }

  void advance() {
    const std::int64_t before = accepted_;
    pace_.begin_stretch();
    try {
      work();
    } catch (const Unwanted&) {
      // The candidate continues in a later stretch, if there is one.
    } catch (...) {
      pace_.fail();
    }
    teams_->leave();
    const Pace::Halt halt = pace_.end_stretch([&] { teams_->regroup(); });
    exchange();
    if (ending_) return;
    if (halt != Pace::none) {
      ending_ = halt == Pace::cancelled ? Ending::cancelled : Ending::time_limit;
    } else if (order_.end() == before) {
      ending_ = Ending::exhausted;
    }
  }

  void work() {
    const Polling polling([this] {
      pace_.poll();
      return false;  // A candidate is finished or left, and never cut short.
    });
    if (accepted_ == order_.end()) order_.begin_round();
    pace_.limit_to(std::min({order_.end(), budget_.value_or(order_.end()), own_end_}));
    for (skip_others(); pace_.move_to(next_); skip_others()) {
      pace_.poll();
      if (try_candidate(next_) && stopping_.decisive(unsent_.back().record)) {
        own_end_ = next_ + 1;
        pace_.limit_to(own_end_);
      }
      ++next_;
      if (checkpoint_due()) pace_.limit_to(next_);
    }
  }

  /// Returns whether this rank is the first of its team, and so has a record to send.
  bool try_candidate(std::int64_t index) {
    const double started = seconds();
    const auto [engine, name, candidate, stream, siblings, members, view] = order_[index];
    const team::Membership membership(teams_->link(teams_for(index)));
    Random random(settings_.seed, stream);
    Unfinished& unfinished = journals_.try_emplace(index, Unfinished{index}).first->second;
    if (is_main_) watch_.progress.phase = "searching";
    watch_.progress.pairs = 0;
    const refine::Journal journal(unfinished, random, [&](std::string_view stage) {
      if (is_main_) watch_.progress.phase = stage;
      watch_.progress.pairs = static_cast<std::int64_t>(count_pairs(unfinished.matching));
    });
    Attempt attempt = engine->run(candidate, random);
    Matching& matching = attempt.matching;
    if (!matching.empty() && view != nullptr)
      matching = refine::seeded_from_part(problem_, *view, std::move(matching), attempt.finished);
    if (!matching.empty() && view == nullptr && !attempt.finished)
      matching = refine::seeded_matching(problem_, std::move(matching));
    if (!matching.empty()) matching = obeying(problem_, std::move(matching));
    Finished finished{index};
    CandidateRecord& record = finished.record;
    const bool first = team::member() == 0;
    record.engine = name;
    if (first && !matching.empty()) appraise(matching, record);
    team::all(true);  // All members finish, or none.
    if (!first || unfinished.matching.empty()) journals_.erase(index);
    if (!first) return false;
    if (!matching.empty())
      finished.held = leaders_.hold(index, record.objective, std::move(matching));
    pace_.found(record.overlap);
    record.variant = candidate.variant;
    record.seeds = candidate.seeds;
    record.note = std::move(attempt.note);
    record.round = order_.round();
    record.rank = communicator_.rank();
    record.finished_at = seconds();
    record.seconds = record.finished_at - started;
    unsent_.push_back(std::move(finished));
    return true;
  }

  void appraise(const Matching& matching, CandidateRecord& record) {
    const bool others_wait = team::size() == communicator_.size();
    const numeric::BorrowedCores cores(communicator_.node_cores(),
                                       others_wait ? communicator_.ranks_on_node() : 1);
    const Worth value = worth(problem_, matching);
    record.overlap = value.overlap;
    record.objective = objective_of(problem_, settings_, matching, value);
    record.standing = judge::standing(problem_, matching, value.overlap, traits_);
    // A match with geometry can be significant with whole regions wrong.
    if (record.engine == "mesh" && judge::is_patchy(problem_, matching))
      record.standing = std::min(record.standing, Verdict::partial);
  }

  /// Collective. The candidates that were cut short offer what they had.
  void offer_unfinished() {
    std::vector<Finished> offers;
    on_every_rank(communicator_, [&] {
      const auto found = journals_.find(next_);
      if (found == journals_.end() || found->second.matching.empty() || next_ >= order_.end())
        return;
      const team::Link* link = teams_->link(teams_for(next_));
      if (link != nullptr && link->member() > 0) return;
      Matching matching =
          refine::fill(problem_, refine::with_seeds(problem_, found->second.matching));
      const Worth value = worth(problem_, matching);
      const double objective = objective_of(problem_, settings_, matching, value);
      offers.push_back({next_,
                        {.engine = std::string(order_[next_].name),
                         .overlap = value.overlap,
                         .objective = objective,
                         .rank = communicator_.rank(),
                         .finished_at = seconds()},
                        leaders_.hold(next_, objective, std::move(matching))});
    });
    wait_with(std::move(offers));
  }

  /// Collective. Every rank's records join those that wait to be accepted.
  void wait_with(std::vector<Finished> mine) {
    for (auto& theirs : parallel::all_gather(communicator_, std::move(mine))) {
      for (Finished& finished : theirs) waiting_.emplace(finished.index, std::move(finished));
    }
  }

  /// Collective. The journals of the first few candidates that are not accepted.
  std::vector<Unfinished> gather_journals() {
    constexpr std::int64_t most_kept = 16;
    std::vector<Unfinished> mine;
    for (const auto& [index, journal] : journals_) {
      if (index < accepted_ + most_kept && !journal.matching.empty()) mine.push_back(journal);
    }
    std::vector<Unfinished> all;
    for (auto& theirs : parallel::all_gather(communicator_, std::move(mine))) {
      for (Unfinished& journal : theirs) {
        const auto same = std::ranges::find(all, journal.candidate, &Unfinished::candidate);
        if (same == all.end()) {
          all.push_back(std::move(journal));
        } else if (same->figures.size() < journal.figures.size()) {
          *same = std::move(journal);
        }
      }
    }
    return all;
  }

  void exchange() {
    wait_with(std::exchange(unsent_, {}));
    on_every_rank(communicator_, [&] {
      while (!ending_ && waiting_.contains(accepted_)) {
        Finished finished = std::move(waiting_.extract(accepted_).mapped());
        const int holder = finished.record.rank;
        accept(std::move(finished), holder);
      }
    });
    leaders_.release_before(accepted_);
  }

  void accept(Finished finished, int holder) {
    CandidateRecord& record = finished.record;
    const bool in_order = accepted_ >= state_.inherited;
    if (in_order) order_[accepted_].engine->observe({record.variant, record.seeds}, record.note);
    journals_.erase(accepted_++);

    ++tried_by_[record.engine];
    if (finished.held) leaders_.enter({finished.index, record, holder});
    pace_.found(record.overlap);
    const auto& leaders = leaders_.entries();
    if (stopping_.decisive(record) || (in_order && accepted_ == order_.end() && !leaders.empty() &&
                                       stopping_.settled(leaders[0].record, record.round))) {
      ending_ = Ending::solved;
    } else if (budget_ && accepted_ >= *budget_) {
      ending_ = at_budget_;
    }
    if (hooks_.keep_state && communicator_.rank() == 0) {
      record.seeds = problem_.reoriented(std::move(record.seeds));
      state_.candidates.push_back(std::move(record));
    }
  }

  bool checkpoint_due() const {
    return hooks_.keep_state && hooks_.checkpoint && communicator_.rank() == 0 &&
           watch_.seconds() >= last_checkpoint_ + hooks_.checkpoint_seconds;
  }

  void save() {
    leaders_.collect(communicator_);
    if (is_interruption(ending_)) state_.unfinished = gather_journals();
    parallel::on_rank_zero(communicator_, [&] {
      if (!ending_ && !checkpoint_due()) return;
      state_.seconds = seconds();
      state_.leaders.clear();
      for (const auto& entry : leaders_.entries()) {
        const Matching& matching = leaders_.matching(entry);
        state_.leaders.push_back(
            {entry.index, problem_.swapped ? inverse(matching, problem_.b.size()) : matching});
      }
      if (hooks_.checkpoint) hooks_.checkpoint(state_);
      last_checkpoint_ = watch_.seconds();
    });
  }

  Findings findings() && {
    Findings found{.ending = *ending_,
                   .tried = accepted_,
                   .seconds = seconds(),
                   .state = std::move(state_),
                   .traits = traits_};
    // An interrupted run has no fixed end, so its best so far may lie beyond a gap in the order.
    if (is_interruption(ending_) && is_main_) {
      offer_unfinished();

      for (const auto& [index, finished] : waiting_) {
        if (finished.held) leaders_.enter({index, finished.record, finished.record.rank});
        ++found.tried;
      }
    }
    leaders_.collect(communicator_);
    for (const auto& entry : leaders_.entries()) {
      if (!found.winner) found.winner = entry.record;
      if (communicator_.rank() == 0) found.leaders.push_back(std::move(leaders_.matching(entry)));
    }
    if (found.winner) found.tried_by_winner = tried_by_[found.winner->engine];
    return found;
  }

  const Problem& problem_;
  const Settings& settings_;
  const std::vector<Selected>& engines_;
  const Hooks& hooks_;
  Watch& watch_;
  Communicator& communicator_;
  std::optional<std::int64_t> budget_;
  Ending at_budget_;
  Order order_;
  Stopping stopping_;
  Pace pace_;
  std::optional<Teams> teams_;
  bool is_main_;  ///< It is no search for a rival.

  Leaders leaders_;
  judge::SharedTraits traits_;

  std::int64_t next_ = 0;      ///< This rank's first unfinished candidate.
  std::int64_t accepted_ = 0;  ///< The candidates before this one count.
  /// After this rank's decisive candidate.
  std::int64_t own_end_ = std::numeric_limits<std::int64_t>::max();
  std::vector<Finished> unsent_;
  std::map<std::int64_t, Finished> waiting_;     ///< Finished, behind one that is not.
  std::map<std::int64_t, Unfinished> journals_;  ///< Of this rank's candidates, until accepted.
  std::map<std::string, std::int64_t> tried_by_;
  std::optional<Ending> ending_;
  SearchState state_;
  double earlier_seconds_ = 0;
  double last_checkpoint_ = 0;
};

}  // namespace

double objective_of(const Problem& problem, const Settings& settings, const Matching& matching,
                    const Worth& value) {
  return settings.objective == "s3" ? refine::symmetric_score(problem, matching) : value.objective;
}

Findings run_search(const Problem& problem, const Settings& settings,
                    const std::vector<Selected>& engines, const Hooks& hooks, Watch& watch,
                    Communicator& communicator, Watch::Moment until, judge::SharedTraits traits) {
  std::optional<Search> search;
  on_every_rank(communicator, [&] {
    search.emplace(problem, settings, engines, hooks, watch, communicator, until,
                   std::move(traits));
  });
  return std::move(*search).run();
}

}  // namespace corrmatch::search
