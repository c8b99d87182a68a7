#include "search/teams.hpp"

#include <algorithm>
#include <bit>
#include <thread>

#include "control/stopwatch.hpp"

namespace corrmatch::search {

class Teams::Member final : public team::Link {
 public:
  Member(std::unique_ptr<Communicator> team, Pace& pace) : team_(std::move(team)), pace_(pace) {}

  int member() const override { return team_->rank(); }
  int size() const override { return team_->size(); }

  std::vector<std::vector<std::byte>> gather(std::span<const std::byte> mine) override {
    call_roll();
    return team_->all_gather({mine.begin(), mine.end()});
  }

  void add(std::span<std::int64_t> sums) override {
    call_roll();
    team_->add(sums);
  }

  void leave() {
    if (!dissolved_) team_->cast({gone});
  }

  void regroup() {
    if (!std::exchange(dissolved_, false)) outcome([] {});
  }

 private:
  enum Answer : std::int64_t { gone, here };

  std::int64_t outcome(const auto& meanwhile) {
    constexpr double spin = 3e-4;  // Members that share a loop evenly arrive within this.
    constexpr std::chrono::microseconds nap{50};
    for (const Stopwatch waiting;;) {
      if (const auto least = team_->tally()) return least->front();
      meanwhile();
      if (waiting.seconds() > spin) std::this_thread::sleep_for(nap);
    }
  }

  /// A member that has answered "here" stays until all have answered.
  void call_roll() {
    team_->cast({here});
    dissolved_ = outcome([&] { pace_.listen(); }) == gone;
    if (dissolved_) throw Unwanted();
  }

  std::unique_ptr<Communicator> team_;
  Pace& pace_;
  bool dissolved_ = false;  ///< For this stretch.
};

Teams::Teams(Communicator& communicator, Pace& pace, std::int64_t fewest)
    : communicator_(communicator) {
  const auto least =
      static_cast<unsigned>(std::clamp<std::int64_t>(fewest, 1, communicator.size()));
  for (auto teams = static_cast<int>(std::bit_ceil(least)); teams < communicator.size();
       teams *= 2) {
    if (auto team = communicator.split(own(teams)))
      members_[teams] = std::make_unique<Member>(std::move(team), pace);
  }
}

Teams::~Teams() = default;

int Teams::possible(std::int64_t wanted) const {
  if (members_.empty() || wanted >= communicator_.size()) return communicator_.size();
  int teams = members_.begin()->first;
  while (2 * std::int64_t{teams} <= wanted) teams *= 2;
  return teams;
}

int Teams::own(int teams) const {
  return static_cast<int>(std::int64_t{communicator_.rank()} * teams / communicator_.size());
}

team::Link* Teams::link(int teams) const {
  const auto found = members_.find(teams);
  return found != members_.end() && found->second->size() > 1 ? found->second.get() : nullptr;
}

void Teams::leave() {
  for (const auto& [teams, member] : members_) member->leave();
}

void Teams::regroup() {
  for (const auto& [teams, member] : members_) member->regroup();
}

}  // namespace corrmatch::search
