#include "study/trials.hpp"

#include <fmt/core.h>

#include "graph/models.hpp"
#include "io/summary.hpp"
#include "store/checksum.hpp"

namespace corrmatch::study {
namespace {

/// One process, whose share of the node's memory is that of one rank among several.
class Tenant final : public Communicator {
 public:
  explicit Tenant(const Communicator& job) : job_(job) {}
  int ranks_on_node() const override { return job_.ranks_on_node(); }
  double cores() const override { return job_.cores(); }

 private:
  const Communicator& job_;
};

/// At most 15 digits, so that the seed survives a spreadsheet.
std::int64_t hash(const Cell& cell, std::string_view salt) {
  const auto text = fmt::format("{} {} {} {} {}", cell.model, cell.n, cell.degree, cell.rho, salt);
  return static_cast<std::int64_t>(store::checksum(text) >> 16);
}

}  // namespace

std::int64_t pair_seed(const Trial& trial, std::int64_t study_seed) {
  return hash(trial.cell, fmt::format("{} {}", trial.repetition, study_seed));
}

std::int64_t part_of(const Trial& trial, std::int64_t parts) {
  // A cell's repetitions cost about the same, so they go to the parts in turn.
  return (hash(trial.cell, trial.cell.engine) + trial.repetition) % parts;
}

Instance draw_pair(const Cell& cell, std::uint64_t seed) {
  constexpr std::string_view prefix = "directed-";
  const bool directed = cell.model.starts_with(prefix);
  return random_pair(cell.model.substr(directed ? prefix.size() : 0), static_cast<Vertex>(cell.n),
                     cell.degree, cell.rho, seed, {}, directed);
}

std::optional<Outcome> run_trial(const Trial& trial, Settings settings, const Hooks& hooks,
                                 const Communicator& job, Communicator* team) {
  const Cell& cell = trial.cell;
  const Instance pair = draw_pair(cell, pair_seed(trial, settings.seed));
  settings.engine = cell.engine;
  Tenant alone(job);
  const Result result = match({pair.a, pair.b}, settings, hooks, team != nullptr ? team : &alone);
  if (result.ending == Ending::cancelled) return std::nullopt;
  return Outcome{io::accuracy(result, pair.truth), result.judgement.verdict, result.common_edges,
                 result.candidates_tried, result.seconds};
}

}  // namespace corrmatch::study
