#include "model/constraint.hpp"

#include <algorithm>
#include <map>

#include "control/poll.hpp"
#include "graph/matching.hpp"

namespace corrmatch {

Constraint::Constraint(Vertex size_a, Vertex size_b, const std::vector<Codes>& columns)
    : size_a_(size_a), width_(columns.size()), groups_(size_a + size_b) {
  std::map<Codes, std::int32_t> numbers;
  Codes values(width_);
  for (std::size_t place = 0; place < groups_.size(); ++place) {
    for (std::size_t k = 0; k < width_; ++k) values[k] = columns[k][place];
    const auto [found, is_new] = numbers.try_emplace(values, numbers.size());
    if (is_new) values_.insert(values_.end(), values.begin(), values.end());
    groups_[place] = found->second;
  }
  fits_.resize(numbers.size());
  list_fits();
  count_choices();
  std::vector<bool> fits_a(fits_.size());
  std::vector<bool> in_a(fits_.size());
  for (Vertex u = 0; u < size_a; ++u) {
    if (choices_[group(u)] == 0) hopeless_a_.push_back(u);
    if (in_a[group(u)]) continue;
    in_a[group(u)] = true;
    for (const std::int32_t other : fits_[group(u)]) fits_a[other] = true;
  }
  for (Vertex v = 0; v < size_b; ++v) {
    if (!fits_a[group(size_a + v)]) hopeless_b_.push_back(v);
  }
  const Matching most = obey(Matching(size_a, no_vertex), {});
  for (Vertex u = 0; u < size_a; ++u) {
    if (most[u] == no_vertex) groups_.push_back(group(u));
  }
  stand_ins_ = static_cast<Vertex>(groups_.size()) - size_a - size_b;
  count_choices();
}

// Groups with gaps in the same columns are compared with all such of another pattern at once.
void Constraint::list_fits() {
  std::map<std::vector<bool>, std::vector<std::int32_t>> patterns;
  for (std::int32_t g = 0; g < std::ssize(fits_); ++g) {
    fits_[g].push_back(g);
    std::vector<bool> gaps(width_);
    for (std::size_t k = 0; k < width_; ++k) gaps[k] = values_[g * width_ + k] == no_code;
    patterns[gaps].push_back(g);
  }
  for (auto first = patterns.begin(); first != patterns.end(); ++first) {
    for (auto second = patterns.begin(); second != first; ++second) {
      poll();
      const auto known_to_both = [&](std::int32_t g) {
        Codes values;
        for (std::size_t k = 0; k < width_; ++k) {
          if (!first->first[k] && !second->first[k]) values.push_back(values_[g * width_ + k]);
        }
        return values;
      };
      std::map<Codes, std::vector<std::int32_t>> others;
      for (const std::int32_t h : second->second) others[known_to_both(h)].push_back(h);
      for (const std::int32_t g : first->second) {
        for (const std::int32_t h : others[known_to_both(g)]) {
          fits_[g].push_back(h);
          fits_[h].push_back(g);
        }
      }
    }
  }
}

void Constraint::count_choices() {
  std::vector<Vertex> members(fits_.size());
  for (const std::int32_t g : std::span(groups_).subspan(size_a_)) ++members[g];
  choices_.assign(fits_.size(), 0);
  for (std::size_t g = 0; g < fits_.size(); ++g) {
    for (const std::int32_t other : fits_[g]) choices_[g] += members[other];
  }
}

// Augmenting paths, searched group by group.
Matching Constraint::obey(Matching matching, std::span<const Pair> fixed) const {
  const Vertex size_b = static_cast<Vertex>(groups_.size()) - size_a_;
  for (Vertex u = 0; u < size_a_; ++u) {
    if (matching[u] != no_vertex && !allows(u, matching[u])) matching[u] = no_vertex;
  }
  if (count_pairs(matching) == matching.size()) return matching;
  const Matching kept = matching_of(fixed, size_a_);
  const Matching holders = inverse(matching, size_b);
  std::vector<std::vector<Vertex>> free(fits_.size());
  // By a group of B, then by the group of the rows: those that hold its vertices and may move.
  std::vector<std::map<std::int32_t, std::vector<Vertex>>> held(fits_.size());
  for (Vertex v = size_b - 1; v >= 0; --v) {
    const Vertex u = holders[v];
    if (u == no_vertex) free[group(size_a_ + v)].push_back(v);
    if (u != no_vertex && kept[u] == no_vertex) held[group(size_a_ + v)][group(u)].push_back(u);
  }
  const auto give = [&](Vertex u, Vertex v) {
    held[group(size_a_ + v)][group(u)].push_back(u);
    return std::exchange(matching[u], v);
  };
  struct Step {
    Vertex row;
    std::size_t from;  ///< The step whose row takes this one's partner.
  };
  std::vector<Step> steps;
  // A search that fails has seen only groups that are full for good, so its marks stay.
  std::vector<bool> seen(fits_.size());
  std::vector<std::int32_t> marked;
  const auto augment = [&](Vertex start) {
    steps.assign(1, {start, 0});
    marked.clear();
    for (std::size_t at = 0; at < steps.size(); ++at) {
      const auto& fits = fits_[group(steps[at].row)];
      const auto open = std::ranges::find_if(fits, [&](auto h) { return !free[h].empty(); });
      if (open != fits.end()) {
        Vertex v = free[*open].back();
        free[*open].pop_back();
        for (std::size_t k = at; k > 0; k = steps[k].from)
          held[group(size_a_ + matching[steps[k].row])][group(steps[k].row)].pop_back();
        for (std::size_t k = at; v != no_vertex; k = steps[k].from) v = give(steps[k].row, v);
        for (const std::int32_t h : marked) seen[h] = false;
        return;
      }
      for (const std::int32_t h : fits) {
        if (seen[h]) continue;
        seen[h] = true;
        marked.push_back(h);
        for (const auto& [g, rows] : held[h]) {
          if (!rows.empty()) steps.push_back({rows.back(), at});
        }
      }
    }
  };
  for (Vertex u = 0; u < size_a_; ++u) {
    if (matching[u] == no_vertex) augment(u);
  }
  return matching;
}

}  // namespace corrmatch
