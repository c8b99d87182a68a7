#include "search/order.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "search/sequences.hpp"

namespace corrmatch::search {
namespace {

/// Bounds the records that a rank holds, and leaves 64 candidates a round for each of 1,024 ranks.
constexpr std::int64_t longest_part = 1 << 16;

}  // namespace

Order::Order(const Problem& problem, const Settings& settings,
             const std::vector<Selected>& engines) {
  for (const auto& [kind, fit] : engines) {
    Member member{kind.name, kind.create(problem, settings), std::max<std::int64_t>(fit.budget, 1)};
    // An engine on its own takes no turns, so nothing cuts its rounds.
    if (engines.size() == 1) member.quota = std::numeric_limits<std::int64_t>::max();
    if (settings.exhaustive) {
      member.engine = exhaustive(std::move(member.engine), {problem, *settings.seed_length});
    }
    members_.push_back(std::move(member));
  }
}

void Order::begin_round(const Context& context) {
  std::int64_t size = take_parts(context);
  if (size == 0) {
    for (Member& member : members_) member.quota = 2 * member.given;
    size = take_parts(context);
  }
  begin_ = end_;
  end_ += size;
  ++rounds_;
}

std::int64_t Order::take_parts(const Context& context) {
  std::int64_t total = 0;
  for (Member& member : members_) {
    if (member.last == member.round_size && member.given < member.quota && !member.spent) {
      member.round_size = member.engine->begin_round(context);
      member.last = 0;
      member.spent = member.round_size == 0;
    }
    const std::int64_t size =
        std::min({member.round_size - member.last, member.quota - member.given, longest_part});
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
      return {member.engine.get(), member.name, member.engine->candidate(member.first + offset),
              static_cast<std::uint64_t>(member.given - size + offset)};
    }
    offset -= size;
  }
  throw std::out_of_range("a candidate outside the round");
}

void Order::observe(const CandidateRecord& record) {
  for (Member& member : members_) {
    if (member.name != record.engine) continue;
    member.engine->observe({record.variant, record.seeds}, record.note, record.objective);
  }
}

}  // namespace corrmatch::search
