#include "control/team.hpp"

#include <utility>

namespace corrmatch::team {
namespace {

thread_local Link* current = nullptr;

}  // namespace

Membership::Membership(Link* link) : outer_(std::exchange(current, link)) {}

Membership::~Membership() { current = outer_; }

Link* link() { return current; }

Share share(std::int64_t count, std::int64_t block) {
  const std::int64_t blocks = (count + block - 1) / block;
  const auto edge = [&](int part) { return std::min(blocks * part / size() * block, count); };
  return {edge(member()), edge(member() + 1)};
}

}  // namespace corrmatch::team
