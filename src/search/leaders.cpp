#include "search/leaders.hpp"

#include <algorithm>
#include <functional>

#include "parallel/collective.hpp"

namespace corrmatch::search {
namespace {

/// Enough to measure agreement, and few enough to send at any size.
constexpr std::size_t leader_count = 4;

}  // namespace

bool Leaders::hold(std::int64_t index, double objective, Matching matching) {
  const auto place =
      std::upper_bound(own_best_.begin(), own_best_.end(), objective, std::greater());
  if (place - own_best_.begin() >= std::ptrdiff_t{leader_count}) return false;
  own_best_.insert(place, objective);
  own_best_.resize(std::min(own_best_.size(), leader_count));
  held_[index] = std::move(matching);
  return true;
}

void Leaders::enter(Entry entry) {
  const auto place = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& leader) {
    return leader.record.objective < entry.record.objective;
  });
  entries_.insert(place, std::move(entry));
  entries_.resize(std::min(entries_.size(), leader_count));
}

void Leaders::release_before(std::int64_t index) {
  std::erase_if(held_, [&](const auto& held) {
    return held.first < index &&
           std::none_of(entries_.begin(), entries_.end(),
                        [&](const Entry& leader) { return leader.index == held.first; });
  });
}

void Leaders::collect(Communicator& communicator) {
  for (Entry& entry : entries_) {
    if (entry.holder == 0) continue;
    parallel::broadcast_sequence(communicator, held_[entry.index], std::exchange(entry.holder, 0));
    if (communicator.rank() != 0) held_.erase(entry.index);
  }
}

}  // namespace corrmatch::search
