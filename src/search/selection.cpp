#include "search/selection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "search/sequences.hpp"

namespace corrmatch::search {
namespace {

void refuse_if_larger(Selected& engine, double bytes) {
  if (!engine.fit.refusal.empty() || engine.fit.bytes <= bytes) return;
  engine.fit.refusal = fmt::format(
      "the {} engine needs {:.3g} GB in each rank, and the limit is {:.3g} GB; use fewer ranks on "
      "a node, more memory or another --engine",
      engine.kind.name, engine.fit.bytes / 1e9, bytes / 1e9);
}

}  // namespace

std::vector<Selected> select_engines(const Problem& problem, const Settings& settings,
                                     double bytes) {
  std::vector<Selected> all;
  for (const EngineKind& kind : engine_kinds()) {
    if (settings.engine != "auto" && settings.engine != kind.name) continue;
    all.push_back({kind, kind.fit(problem, settings)});
    if (settings.engine == "auto" && all.back().fit.priority == Fit::only_when_named)
      all.pop_back();
  }
  // Among the engines that `auto` would leave out, the smallest is the last resort.
  std::stable_sort(all.begin(), all.end(), [](const Selected& x, const Selected& y) {
    if (x.fit.priority != y.fit.priority) return x.fit.priority > y.fit.priority;
    return x.fit.priority == 0 && x.fit.bytes < y.fit.bytes;
  });
  std::vector<Selected> chosen;
  for (Selected& engine : all) {
    if (!chosen.empty() && (engine.fit.priority == 0 || settings.exhaustive)) break;
    refuse_if_larger(engine, bytes);
    if (!engine.fit.refusal.empty()) continue;
    bytes -= engine.fit.bytes;
    chosen.push_back(engine);
  }
  return chosen.empty() ? std::vector{all.front()} : chosen;
}

std::optional<std::int64_t> budget(const Problem& problem, const Settings& settings,
                                   const std::vector<Selected>& engines) {
  if (settings.exhaustive) {
    const std::int64_t count = Sequences(problem, *settings.seed_length).count();
    return std::min(count, settings.candidates.value_or(count));
  }
  if (settings.candidates || settings.time_limit) return settings.candidates;
  std::int64_t sum = 0;
  for (const Selected& engine : engines) sum += engine.fit.budget;
  return sum;
}

}  // namespace corrmatch::search
