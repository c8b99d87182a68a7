#include "search/knowledge.hpp"

#include <fmt/format.h>

#include "model/agreement_fit.hpp"
#include "model/trials.hpp"
#include "model/worth.hpp"
#include "parallel/message.hpp"

namespace corrmatch::search {
namespace {

/// Below either, too few rows can be hidden to test anything.
constexpr Vertex least_testable_rows = 50;
constexpr std::int64_t least_testable_edges = 50;
/// Attributes that cannot be tested stay if their match keeps this share of the best overlap.
constexpr double plausible_share = 0.8;
/// Up to this size all engines are quick, and find more than `guided` does with weak attributes.
constexpr Vertex small = 400;
/// In nats, for a mean pair. With as much, `guided` does better than the other engines.
constexpr double leading_nats = 1.2;
/// A column with no more values cannot lead a search far astray.
constexpr Vertex coarse = 64;

Graph with_stand_ins(const Graph& graph, Vertex count) {
  EdgeList list = edge_list(graph);
  list.vertices += count;
  list.names = {};
  list.attributes.clear();
  Graph padded = make_graph(std::move(list));
  padded.weighted = graph.weighted;
  return padded;
}

bool is_interrupted(const Findings& found) {
  return found.ending == Ending::time_limit || found.ending == Ending::cancelled;
}

}  // namespace

/// The steps of `Knowledge::search`. All are collective.
class Knowledge::Learning {
 public:
  Learning(Knowledge& known, const Searcher& searcher, Watch& watch, Communicator& communicator)
      : known_(known),
        table_(*known.columns_),
        searcher_(searcher),
        watch_(watch),
        communicator_(communicator),
        proven_(table_.columns.size()) {}

  /// Sets the agreements. Returns the findings of a pilot that had the last of the time.
  std::optional<Findings> learn() {
    const Problem& bare = known_.bare_;
    const bool testable = bare.a.size() >= least_testable_rows &&
                          std::min(bare.a.edges(), bare.b.edges()) >= least_testable_edges;
    testable ? learn_by_pilots() : compare_with_edges();
    return std::move(last_);
  }

  Findings search() {
    Findings found = run(known_.agreements_, false, known_.settings_, true);
    while (!is_interrupted(found)) {
      const Agreements used = known_.agreements_;
      for (std::size_t k = 0; k < proven_.size(); ++k) proven_[k] = used.columns[k].is_used();
      if (std::ranges::count(proven_, false) == 0 || (!examine(found) && !adopt_names(found)))
        break;
      Findings better = run(known_.agreements_, false, known_.settings_, true);
      if (better.winner || !is_interrupted(better)) {
        found = std::move(better);
      } else {
        set_problem(used, false);
        found.ending = better.ending;
      }
    }
    return found;
  }

 private:
  void set_problem(const Agreements& agreements, bool pilot) {
    known_.agreements_ = agreements;
    parallel::on_every_rank(communicator_, [&] {
      watch_.progress.phase = "indexing the attributes";
      const Polling polling([this] {
        watch_.consult();
        return watch_.is_past(Watch::searching);
      });
      known_.problem_ = {};
      known_.problem_ = with_attributes(known_.bare_, known_.columns_, agreements, pilot);
    });
  }

  Findings run(const Agreements& agreements, bool pilot, const Settings& settings, bool is_final) {
    set_problem(agreements, pilot);
    Findings found = searcher_(known_.problem_, settings, is_final);
    if (!is_final && is_interrupted(found)) last_ = found;
    return found;
  }

  Settings brief(const std::string& engine) const {
    const Settings& own = known_.settings_;
    Settings settings{
        .engine = engine, .rho = own.rho, .candidates = own.candidates, .seed = own.seed};
    // A pilot never has more than the default budget.
    constexpr std::int64_t few = 8;
    if (own.candidates > few) settings.candidates.reset();
    if (engine == "guided") settings.candidates = 1;
    return settings;
  }

  /// Tests the columns that are not proven. If that proves any, it fits the agreements again.
  bool examine(const Findings& found) {
    std::vector<double> numbers;
    parallel::on_rank_zero(communicator_, [&] {
      if (found.leaders.empty()) return;
      watch_.progress.phase = "weighing the attributes";
      const Trial trial(known_.problem_, table_, known_.agreements_, found.leaders.front());
      const std::vector<bool> proven = trial.proven_columns(proven_);
      if (std::ranges::count(proven, true) == 0 || (proven == proven_ && !trial.is_pilot())) return;
      Agreements fitted = trial.fit(proven);
      // A search is repeated only for more columns, so the repeats end.
      for (std::size_t k = 0; k < proven.size() && !trial.is_pilot(); ++k) {
        if (proven[k] && !fitted.columns[k].is_used()) return;
      }
      fitted.leading = trial.information(fitted) > leading_nats && known_.bare_.a.size() > small;
      numbers = packed(fitted);
    });
    parallel::broadcast_sequence(communicator_, numbers);
    const std::optional<Agreements> fitted = unpacked(table_, numbers);
    if (!fitted || !fitted->any_used()) return false;
    known_.agreements_ = *fitted;
    for (std::size_t k = 0; k < proven_.size(); ++k) proven_[k] = fitted->columns[k].is_used();
    return true;
  }

  /// The user vouches for shared names, so they hold unless the edges have a match of their own.
  bool adopt_names(const Findings& found) {
    const auto names = std::ranges::find(table_.columns, true, &Column::is_names);
    const auto k = names - table_.columns.begin();
    if (names == table_.columns.end() || names->distinct == 0 || proven_[k] ||
        (found.winner && found.winner->standing != Verdict::no_match))
      return false;
    known_.agreements_.columns[k] = guess_agreements(table_, false).columns[k];
    return true;
  }

  void learn_by_pilots() {
    const Agreements none{std::vector<Agreement>(proven_.size())};
    Agreements best = none;
    const auto pilot = [&](const Agreements& agreements, const std::string& engine) {
      const Findings found = run(agreements, true, brief(engine), false);
      if (last_ || !examine(found)) return false;
      best = known_.agreements_;
      return true;
    };
    const auto is_open = [&] { return !last_ && std::ranges::count(proven_, false) > 0; };
    Agreements guess = guess_agreements(table_, false);
    if (known_.bare_.a.size() > small) {
      const auto is_category = [](const Column& column) { return column.kind == Column::category; };
      if (!pilot(guess, "guided") && !last_ && !std::ranges::all_of(table_.columns, is_category))
        pilot(guess_agreements(table_, true), "guided");
      // A better match may prove the other columns.
      if (best.any_used() && is_open()) pilot(best, "guided");
      for (std::size_t k = 0; k < proven_.size(); ++k) {
        if (proven_[k] || table_.columns[k].distinct > coarse) guess.columns[k] = best.columns[k];
      }
    }
    if (!last_ && !best.leading && guess.any_used()) pilot(guess, "auto");
    if (!last_) known_.agreements_ = best;
  }

  void compare_with_edges() {
    const Agreements guess = guess_agreements(table_, false);
    const auto overlap = [&](const Agreements& agreements) {
      const Findings found = run(agreements, false, brief("auto"), false);
      return found.winner ? static_cast<double>(found.winner->overlap) : 0;
    };
    const double with = overlap(guess);
    if (last_) return;
    const double without = overlap({std::vector<Agreement>(proven_.size())});
    if (!last_ && with >= plausible_share * without) known_.agreements_ = guess;
  }

  Knowledge& known_;
  const Columns& table_;
  const Searcher& searcher_;
  Watch& watch_;
  Communicator& communicator_;
  std::vector<bool> proven_;  ///< For each column.
  std::optional<Findings> last_;
};

Knowledge::Knowledge(Problem bare, const Settings& settings)
    : bare_(std::move(bare)),
      settings_(settings),
      columns_(make_columns(bare_.a, bare_.b, bare_.swapped, settings)) {
  if (!columns_) return;
  bare_.notes.insert(bare_.notes.end(), columns_->notes.begin(), columns_->notes.end());
  agreements_.columns.resize(columns_->columns.size());
  for (const auto [u, v] : bare_.seeds) {
    if (is_real(u, v)) continue;
    const std::array names{bare_.a.name(u), bare_.b.name(v)};
    throw InputError(fmt::format("the seed '{}' = '{}' disagrees on an attribute of --same",
                                 names.at(bare_.swapped ? 1 : 0), names.at(bare_.swapped ? 0 : 1)));
  }
  if (columns_->stand_ins() == 0) return;
  bare_.stand_ins = columns_->stand_ins();
  bare_.b = with_stand_ins(bare_.b, bare_.stand_ins);
  // The stand-ins have no edges, so the rows of each term only get longer.
  for (Term& term : bare_.objective.terms) {
    std::vector<std::uint32_t> offsets(term.b.offsets.begin(), term.b.offsets.end());
    offsets.resize(bare_.b.size() + 1, offsets.back());
    term.b.offsets = std::move(offsets);
  }
}

Problem Knowledge::guessed() const {
  return columns_ ? with_attributes(bare_, columns_, guess_agreements(*columns_, false), false)
                  : bare_;
}

std::vector<double> Knowledge::learned() const {
  return columns_ && !columns_->columns.empty() ? packed(agreements_) : std::vector<double>();
}

Findings Knowledge::search(std::span<const double> earlier, const Searcher& searcher, Watch& watch,
                           Communicator& communicator) {
  if (!columns_) return searcher(problem_ = bare_, settings_, true);
  Learning learning(*this, searcher, watch, communicator);
  if (const auto stored = unpacked(*columns_, earlier)) {
    agreements_ = *stored;
  } else if (!columns_->columns.empty()) {
    if (auto found = learning.learn()) return std::move(*found);
  }
  return learning.search();
}

bool Knowledge::is_real(Vertex u, Vertex v) const {
  return v < bare_.b.size() - bare_.stand_ins &&
         (!columns_ || !columns_->constraint || columns_->constraint->allows(u, v));
}

void Knowledge::report(const Matching& matching, const std::vector<float>& confidence,
                       Result& result) const {
  if (!columns_) return;
  const Columns& table = *columns_;
  result.attributes = Trial(problem_, table, agreements_, matching).describe(agreements_);
  if (table.constraint) {
    for (Vertex u = 0; u < bare_.a.size(); ++u) {
      if (!is_real(u, matching[u])) result.partnerless_a.push_back(u);
    }
    result.partnerless_b = table.constraint->hopeless(true);
    auto [of_a, of_b] = bare_.swapped ? std::tie(result.absent_b, result.absent_a)
                                      : std::tie(result.absent_a, result.absent_b);
    for (const Vertex u : table.constraint->hopeless(false)) of_a[u] = 1;
    for (const Vertex v : result.partnerless_b) of_b[v] = 1;
    if (bare_.swapped) std::swap(result.partnerless_a, result.partnerless_b);
  }
  if (!settings_.shared_names) return;
  const std::size_t names = table.scalars - 1;
  if (table.columns[names].distinct == 0 || namesakes(table).empty()) {
    result.notes.emplace_back("No name is in both graphs, so --shared-names had no effect.");
  }
  // The edges contradict a name if they give either of its bearers to another.
  const Matching holders = inverse(matching, bare_.b.size());
  const auto is_sure = [&](Vertex u) { return u != no_vertex && confidence[u] >= 0.5F; };
  for (const auto [u, v] : namesakes(table)) {
    if (matching[u] != v && (is_sure(u) || is_sure(holders[v])))
      result.doubtful_names.push_back({u, v});
  }
  result.doubtful_names = bare_.reoriented(std::move(result.doubtful_names));
  std::ranges::sort(result.doubtful_names, {}, &Pair::a);
}

}  // namespace corrmatch::search
