// No rank coordinates. All know the trials that have not begun, and take every P-th of them. When a
// rank runs out, or rank 0 wants news, it calls a meeting by a ballot that the others answer from
// inside their running matches. There they say what they have begun and finished, and deal again.
#include "study/workload.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <thread>

#include "parallel/message.hpp"

namespace corrmatch::study {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A meeting stalls a rank until the slowest polls, so ballots are no more frequent than this.
constexpr auto between_ballots = 20ms;

/// The entries of a ballot. Each is 1 for yes, and the tally is yes when all say so.
enum Question { go_on, can_wait, is_idle };

/// What a rank has to tell about one trial.
struct News {
  std::size_t trial = 0;
  bool ended = false;  ///< Otherwise it has only begun.
  Outcome outcome{};
  std::string refusal{};
};

/// What a rank brings to a meeting.
struct Report {
  std::vector<News> news;
  bool running = false;
};

void fields(auto& each, News& news) { each(news.trial, news.ended, news.outcome, news.refusal); }
void fields(auto& each, Report& report) { each(report.news, report.running); }

void attempt(const Workload& workload, const Hooks& hooks, const Communicator& job,
             Communicator* team, News& news) {
  try {
    const auto outcome =
        run_trial(workload.trials[news.trial], workload.settings, hooks, job, team);
    news.ended = outcome.has_value();
    news.outcome = outcome.value_or(Outcome{});
  } catch (const InputError& refusal) {
    news.ended = true;
    news.refusal = refusal.what();
  }
}

void reap(const Workload& workload, const News& news, Harvest& harvest) {
  ++harvest.ended;
  const Trial& trial = workload.trials[news.trial];
  if (news.refusal.empty()) {
    harvest.outcomes.emplace(trial, news.outcome);
  } else {
    harvest.refusals.emplace(trial.cell, news.refusal);
  }
}

/// Fewer trials than ranks, each on a team of its own.
bool run_on_teams(const Workload& workload, Harvest& harvest, Communicator& communicator) {
  News news{workload.trials.size() * communicator.rank() / communicator.size()};
  const auto team = communicator.split(static_cast<int>(news.trial));
  attempt(workload, {.cancelled = workload.cancelled}, communicator, team.get(), news);
  std::size_t next = 0;
  bool all_ended = true;
  for (const News& theirs : parallel::all_gather(communicator, news)) {
    if (theirs.trial != next) continue;
    ++next;
    all_ended = all_ended && theirs.ended;
    if (theirs.ended && communicator.rank() == 0) reap(workload, theirs, harvest);
  }
  if (communicator.rank() == 0) workload.on_meeting();
  return all_ended;
}

class Worker {
 public:
  Worker(const Workload& workload, Harvest& harvest, Communicator& communicator)
      : workload_(workload),
        harvest_(harvest),
        communicator_(communicator),
        waiting_(workload.trials.size()),
        next_(communicator.rank()) {
    std::iota(waiting_.begin(), waiting_.end(), 0);
  }

  bool run() {
    for (poll(); !over_; poll()) {
      if (idle()) {
        std::this_thread::sleep_for(1ms);
      } else {
        run_next();
      }
    }
    meet();
    return ended_ == workload_.trials.size();
  }

 private:
  bool idle() const { return !running_ && next_ >= waiting_.size(); }

  void run_next() {
    News news{waiting_[next_]};
    next_ += communicator_.size();
    news_.push_back(news);
    Hooks hooks;
    hooks.cancelled = [this] {
      poll();
      return over_;
    };
    running_ = true;
    attempt(workload_, hooks, communicator_, nullptr, news);
    running_ = false;
    news_.push_back(news);
  }

  /// Casts a ballot or acts on its tally. It waits only in a meeting.
  void poll() {
    if (over_) return;
    const auto now = Clock::now();
    if (!ballot_is_open_) {
      if (now < next_ballot_) return;
      const bool wants_work = idle() && !waiting_.empty();
      const bool wants_news = communicator_.rank() == 0 && now >= next_meeting_;
      communicator_.cast({!workload_.cancelled(), !wants_work && !wants_news, idle(), 0});
      ballot_is_open_ = true;
    }
    const auto tally = communicator_.tally();
    if (!tally) return;
    ballot_is_open_ = false;
    // Work is dealt only between a tally and the next ballot, so when all were idle none is left.
    over_ = (*tally)[go_on] == 0 || (*tally)[is_idle] == 1;
    if (!over_ && (*tally)[can_wait] == 0) meet();
    next_ballot_ = Clock::now() + between_ballots;
  }

  void meet() {
    const auto reports =
        parallel::all_gather(communicator_, Report{std::exchange(news_, {}), running_});
    std::vector<bool> begun(workload_.trials.size());
    std::vector<int> ranks(reports.size());
    for (const Report& report : reports) {
      for (const News& news : report.news) {
        begun[news.trial] = true;
        if (news.ended) record(news);
      }
    }
    std::erase_if(waiting_, [&](std::size_t trial) { return begun[trial]; });
    // Ranks that are between trials are dealt to first.
    std::iota(ranks.begin(), ranks.end(), 0);
    std::stable_partition(ranks.begin(), ranks.end(),
                          [&](int rank) { return !reports[rank].running; });
    next_ = std::find(ranks.begin(), ranks.end(), communicator_.rank()) - ranks.begin();

    if (communicator_.rank() != 0) return;
    workload_.on_meeting();
    // News is wanted every second at first, and then after each further tenth of the time.
    const std::chrono::duration<double> elapsed = Clock::now() - start_;
    const double seconds = std::min(std::max(1.0, elapsed.count() / 10), workload_.meeting_seconds);
    next_meeting_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(seconds * 1.0s);
  }

  void record(const News& news) {
    ++ended_;
    if (communicator_.rank() == 0) reap(workload_, news, harvest_);
  }

  const Workload& workload_;
  Harvest& harvest_;
  Communicator& communicator_;
  std::vector<std::size_t> waiting_;  ///< The trials that had not begun at the last meeting.
  std::size_t next_;                  ///< This rank's next position among them.
  std::vector<News> news_;            ///< Since the last meeting.
  std::size_t ended_ = 0;             ///< On all ranks, as of the last meeting.
  bool running_ = false;
  bool ballot_is_open_ = false;
  bool over_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_ballot_ = start_;
  Clock::time_point next_meeting_ = start_;
};

}  // namespace

bool run_trials(const Workload& workload, Harvest& harvest, Communicator& communicator) {
  Workload alone = workload;
  Workload together = workload;

  const auto first_large =
      std::stable_partition(alone.trials.begin(), alone.trials.end(), std::not_fn(suits_a_team));
  const auto spare = (alone.trials.end() - first_large) % communicator.size();
  together.trials.assign(alone.trials.end() - spare, alone.trials.end());
  alone.trials.erase(alone.trials.end() - spare, alone.trials.end());
  return Worker(alone, harvest, communicator).run() &&
         (spare == 0 || run_on_teams(together, harvest, communicator));
}

}  // namespace corrmatch::study
