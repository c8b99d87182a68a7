#include "corrmatch/settings.hpp"

#include <cmath>

#include "corrmatch/error.hpp"
#include "engines/sets/settings.hpp"
#include "search/selection.hpp"

namespace corrmatch {
namespace {

constexpr std::int64_t most_threads = 4096;
constexpr std::int64_t most_alternatives = 1000;

std::string known_engines() {
  std::string names = "auto";
  for (const std::string_view name : search::engine_names) names += ", " + std::string(name);
  return names;
}

void require(bool holds, const std::string& rule) {
  if (!holds) throw InputError(rule);
}

}  // namespace

std::vector<Setting> describe(Settings& settings) {
  std::vector<Setting> all{
      {"engine", "One of " + known_engines(), &settings.engine, true},
      {"objective",
       "What to maximise: edges (the default), or s3 for a small graph inside a large one",
       &settings.objective, true},
      {"rho", "The edge correlation, if known", &settings.rho, true},
      {"weight-power", "Raise the weights of edges to this power (default: 0.5)",
       &settings.weight_power, true},
      {"attributes", "Take only these vertex attributes as evidence, as in X,Y",
       &settings.attributes, true},
      {"same", "Partners must agree on these vertex attributes, as in X,Y", &settings.same, true},
      {"shared-names", "Take a name that is in both graphs as strong evidence",
       &settings.shared_names, true},
      {"candidates", "Try at most this many, in place of the default budget", &settings.candidates},
      {"time-limit", "Search for at most these seconds, in place of the default budget",
       &settings.time_limit},
      {"seed-length", "Guess sequences of this many pairs", &settings.seed_length, true},
      {"exhaustive", "Try every seed sequence, with no early stop", &settings.exhaustive, true},
      {"threads", "Threads in each rank (default: the cores that it was given)", &settings.threads},
      {"team", "Ranks that share one candidate (default: chosen from the input)", &settings.team},
      {"seed", "The random seed", &settings.seed, true},
      {"alternatives", "List this many likely partners of each vertex", &settings.alternatives},
      {"min-confidence", "Drop the rows whose confidence is lower", &settings.min_confidence}};
  for (Setting& setting : sets::describe(settings.sets)) all.push_back(std::move(setting));
  return all;
}

void validate(const Settings& settings) {
  require(
      settings.engine == "auto" || std::ranges::count(search::engine_names, settings.engine) > 0,
      "--engine " + settings.engine + " is unknown; the engines are " + known_engines());
  require(settings.rho.value_or(1) > 0 && settings.rho.value_or(1) <= 1,
          "--rho must be above 0 and at most 1");
  require(settings.weight_power.value_or(0) >= 0 && settings.weight_power.value_or(0) <= 1,
          "--weight-power must be from 0 to 1");
  require(settings.candidates.value_or(1) >= 1, "--candidates must be at least 1");
  require(settings.time_limit.value_or(1) > 0 && std::isfinite(settings.time_limit.value_or(1)),
          "--time-limit must be a positive number of seconds");
  require(settings.seed_length.value_or(0) >= 0, "--seed-length cannot be negative");
  require(!settings.exhaustive || settings.seed_length,
          "--exhaustive needs --seed-length, the length of the sequences to try");
  require(settings.threads >= 0 && settings.threads <= most_threads,
          "--threads must be from 1 to " + std::to_string(most_threads) + ", or 0 for the default");
  require(settings.objective == "edges" || settings.objective == "s3",
          "--objective " + settings.objective + " is unknown; it is edges or s3");
  require(settings.engine != "exchange" || settings.objective == "s3",
          "--engine exchange needs --objective s3");
  require(settings.team >= 0, "--team must be at least 1, or 0 for the default");
  require(settings.alternatives >= 0 && settings.alternatives <= most_alternatives,
          "--alternatives must be from 0 to " + std::to_string(most_alternatives));
  require(settings.min_confidence >= 0 && settings.min_confidence <= 1,
          "--min-confidence must be from 0 to 1");
  sets::validate(settings.sets);
}

}  // namespace corrmatch
