#include "search/order.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "search/sequences.hpp"

namespace corrmatch::search {

Order::Order(const Problem& problem, const Settings& settings, const std::vector<Selected>& engines,
             std::int64_t first)
    : begin_(first), end_(first) {
  for (const auto& [name, algorithm, cost, budget, view] : engines) {
    const Problem& seen = view ? *view : problem;
    Member member{name,
                  settings.exhaustive ? exhaustive(*algorithm, seen, settings)
                                      : algorithm->create(seen, settings),
                  budget};
    // An engine on its own takes no turns, so nothing cuts its rounds.
    if (engines.size() == 1) member.quota = std::numeric_limits<std::int64_t>::max();
    member.view = view.get();
    member.team = largest_team(cost, settings);
    members_.push_back(std::move(member));
  }
}

void Order::begin_round() {
  std::int64_t size = take_parts();
  if (size == 0) {
    for (Member& member : members_) member.quota = 2 * member.given;
    size = take_parts();
  }
  begin_ = end_;
  end_ += size;
  ++rounds_;
}

std::int64_t Order::take_parts() {
  std::int64_t total = 0;
  for (Member& member : members_) {
    if (member.last == std::ssize(member.round) && member.given < member.quota && !member.spent) {
      member.round = member.engine->next_round();
      member.last = 0;
      member.spent = member.round.empty();
    }
    const std::int64_t size =
        std::min(std::ssize(member.round) - member.last, member.quota - member.given);
    member.first = member.last;
    member.last += size;
    member.given += size;
    total += size;
  }
  return total;
}

Order::Entry Order::operator[](std::int64_t index) const {
  std::int64_t offset = index - begin_;
  for (const Member& member : members_) {
    const std::int64_t size = member.last - member.first;
    if (offset < size) {
      // Numbered within the engine, a candidate is the same whichever engines run beside it.
      return {member.engine.get(),
              member.name,
              member.round[member.first + offset],
              static_cast<std::uint64_t>(member.given - size + offset),
              size,
              member.team,
              member.view};
    }
    offset -= size;
  }
  throw std::out_of_range("a candidate outside the round");
}

}  // namespace corrmatch::search
