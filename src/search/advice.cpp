#include "search/advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace corrmatch::search {
namespace {

constexpr std::int64_t times_longer = 10;
constexpr std::size_t most_advice = 2;

std::string longer_search(const Problem& problem, Settings settings,
                          const std::vector<Selected>& engines, double bytes, double seconds,
                          std::int64_t tried) {
  settings.candidates = times_longer * std::max<std::int64_t>(tried, 1);
  for (const Selected& engine : select_engines(problem, settings, bytes)) {
    if (std::ranges::count(engines, engine.algorithm, &Selected::algorithm) > 0) continue;
    return fmt::format(
        "A longer search would add the {} engine, which needs {:.2g} GB: try --time-limit {:.0f}.",
        engine.name, engine.cost.bytes / 1e9, seconds + 2 * engine.seconds());
  }
  return fmt::format(
      "A longer search would try more guessed pairs and fresh starts: --candidates {} takes about "
      "{:.0f} s on the same cores.",
      *settings.candidates, std::ceil(times_longer * seconds));
}

}  // namespace

void advise_more_work(const Problem& problem, const Settings& settings,
                      const std::vector<Selected>& engines, double bytes, double seconds,
                      Result& result) {
  std::vector<std::string>& advice = result.judgement.advice;
  const bool unsolved = result.judgement.verdict != Verdict::matched;
  if (unsolved && result.ending == Ending::time_limit) {
    advice.insert(advice.begin(), "Give it more time. With --store and --resume, a run continues.");
  } else if (unsolved && result.ending == Ending::budget) {
    advice.insert(
        advice.begin() + (advice.empty() ? 0 : 1),
        longer_search(problem, settings, engines, bytes, seconds, result.candidates_tried));
  }
  advice.resize(std::min(advice.size(), most_advice));
}

}  // namespace corrmatch::search
