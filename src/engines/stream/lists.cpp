#include "engines/stream/lists.hpp"

#include <cmath>
#include <numeric>

#include "control/team.hpp"
#include "graph/matching.hpp"

namespace corrmatch::stream {

Lists pool_lists(std::vector<std::vector<Entry>> rows, std::int64_t most) {
  Lists lists;
  for (const auto& row : rows) {
    for (const Entry entry : row) ++lists.counts[entry.level];
  }
  team::add(lists.counts);
  lists.least_level = Entry::levels - 1;
  for (std::int64_t kept = lists.counts.back(); lists.least_level > 1; --lists.least_level) {
    if ((kept += lists.counts[lists.least_level - 1]) > most) break;
  }
  std::fill_n(lists.counts.begin(), lists.least_level, 0);

  std::vector<std::int64_t> lengths;
  for (auto& row : rows) {
    std::erase_if(row,
                  [&](Entry entry) { return static_cast<int>(entry.level) < lists.least_level; });
    lengths.push_back(std::ssize(row));
  }
  lists.entries.reserve(std::reduce(lengths.begin(), lengths.end()));
  for (const auto& row : rows) lists.entries.insert(lists.entries.end(), row.begin(), row.end());
  rows = {};
  lists.entries = team::pool(std::move(lists.entries));
  lengths = team::pool(std::move(lengths));
  lists.offsets.resize(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), lists.offsets.begin() + 1);
  return lists;
}

std::vector<ScoredPair> likeliest_pairs(const Lists& lists, std::int64_t count, Vertex columns) {
  unsigned least = Entry::levels - 1;
  for (std::int64_t above = lists.counts[least]; least > 0 && above < count;)
    above += lists.counts[--least];
  std::vector<ScoredPair> pairs;
  for (Vertex u = 0; u + 1 < std::ssize(lists.offsets); ++u) {
    for (const Entry entry : lists[u]) {
      if (entry.level < least) continue;
      pairs.push_back({u, static_cast<Vertex>(entry.column), Entry::belief(entry.level, columns)});
    }
  }
  sort_by_score(pairs);
  pairs.resize(std::min(std::ssize(pairs), count));
  return pairs;
}

}  // namespace corrmatch::stream
