#include "align/matcher.hpp"

#include <fmt/core.h>

#include "io/excerpt.hpp"
#include "io/summary.hpp"
#include "parallel/message.hpp"
#include "store/checksum.hpp"

namespace corrmatch {
namespace store {
void fields(auto& each, Pairing& p) {
  each(p.round, p.graph, p.other, p.verdict, p.common_edges, p.rival, p.rows);
}
}  // namespace store

namespace alignment {
namespace {

/// One rank on its own, which still shares its node's memory and cores.
class Solo final : public Communicator {
 public:
  explicit Solo(const Communicator& all) : all_(all) {}
  int ranks_on_node() const override { return all_.ranks_on_node(); }
  double cores() const override { return all_.cores(); }

 private:
  const Communicator& all_;
};

/// What a rank brings back from its turn.
struct Turn {
  std::vector<Pairing> finished{};
  std::vector<Pairing> cut_short{};
  std::optional<Ending> interruption{};
};

void fields(auto& each, Turn& turn) { each(turn.finished, turn.cut_short, turn.interruption); }

}  // namespace

Matcher::Matcher(std::span<const Graph> graphs, const Settings& settings,
                 const AlignOptions& options, Communicator& communicator)
    : graphs_(graphs), settings_(settings), options_(options), communicator_(communicator) {
  parallel::on_rank_zero(communicator, [&] {
    if (!options.store.path.empty()) open_store();
  });
  parallel::broadcast(communicator, stored_.pairings);
}

void Matcher::open_store() {
  const std::filesystem::path& path = options_.store.path;
  claim_.emplace(path, options_.store.resume);
  stored_.header = store::make_header(store::Kind::alignment, settings_);
  stored_.header.inputs["the number of graphs"] = std::to_string(graphs_.size());
  for (std::size_t g = 0; g < graphs_.size(); ++g)
    stored_.header.inputs[fmt::format("graph {}", g + 1)] = store::identity(graphs_[g], settings_);
  if (!claim_->found()) return store::write_alignment(path, stored_);
  store::StoredAlignment earlier = store::read_alignment(path);
  store::check_compatible(earlier.header, stored_.header, path);
  stored_.pairings = std::move(earlier.pairings);
  // Another version may number the vertices of a consensus in another way.
  if (earlier.header.program_version != stored_.header.program_version)
    std::erase_if(stored_.pairings, [](const Pairing& pairing) { return pairing.round > 0; });
  const auto is_graph = [&](std::int32_t g) { return g >= 0 && g < std::ssize(graphs_); };
  for (const Pairing& pairing : stored_.pairings) {
    const auto is_sound = [&](Pairing::Row row) {
      return row.partner >= no_vertex &&
             (pairing.round > 0 || row.partner < graphs_[pairing.other].size()) &&
             row.confidence >= 0 && row.confidence < 1.001F;
    };
    if (!is_graph(pairing.graph) || (pairing.round <= 0 && !is_graph(pairing.other)) ||
        std::ssize(pairing.rows) != graphs_[pairing.graph].size() ||
        !std::ranges::all_of(pairing.rows, is_sound) ||
        (pairing.rival.rows > 0 &&
         (pairing.rival.check < 0 || pairing.rival.check >= std::ssize(pairing.rows))))
      throw InputError(path, "the store is damaged: its matches do not fit the graphs");
  }
}

std::optional<Ending> Matcher::reason_to_stop() const {
  if (options_.cancelled && options_.cancelled()) return Ending::cancelled;
  if (settings_.time_limit && seconds() > *settings_.time_limit) return Ending::time_limit;
  return std::nullopt;
}

bool Matcher::fill(Pairing& pairing, const Input& input) const {
  Settings settings = settings_;
  settings.time_limit.reset();
  settings.min_confidence = 0;
  settings.alternatives = 0;
  settings.team = 0;
  if (pairing.round > 0) settings.weight_power = 1;
  Hooks hooks{.cancelled = [&] { return reason_to_stop().has_value(); }};
  const auto tell = [&](const Progress&) {
    Progress now = progress_;
    now.seconds = seconds();
    options_.progress(now);
  };
  if (options_.progress && communicator_.rank() == 0) hooks.progress = tell;
  Solo solo(communicator_);
  Result result;
  try {
    result = match(input, settings, hooks, &solo);
  } catch (const InputError& error) {
    const std::string other =
        pairing.round == 0 ? fmt::format("graph {}", pairing.other + 1) : "the others";
    throw InputError(
        fmt::format("{} (A is graph {}, and B is {})", error.what(), pairing.graph + 1, other));
  }
  pairing.verdict = result.judgement.verdict;
  pairing.common_edges = result.common_edges;
  pairing.rival = result.judgement.rival.value_or(Rival{});
  for (const float absent : result.absent_a) pairing.rows.push_back({.absent = absent});
  for (const auto [u, v, confidence] : result.rows)
    pairing.rows[u] = {v, static_cast<float>(confidence), result.absent_a[u]};
  return result.ending != Ending::cancelled && result.ending != Ending::time_limit;
}

std::vector<Pairing> Matcher::run(const std::vector<Pairing>& wanted,
                                  const std::function<Input(const Pairing&)>& input,
                                  std::int64_t later) {
  std::map<Key, Pairing> known;
  for (const Pairing& pairing : stored_.pairings) {
    if (pairing.round == wanted.front().round) known[key(pairing)] = pairing;
  }
  std::vector<Pairing> open;
  std::ranges::copy_if(wanted, std::back_inserter(open),
                       [&](const Pairing& each) { return !known.contains(key(each)); });
  resumed_ += std::ssize(wanted) - std::ssize(open);
  progress_.budget = progress_.candidates + std::ssize(wanted) + later;
  progress_.candidates += std::ssize(wanted) - std::ssize(open);
  progress_.phase =
      wanted.front().round == 0 ? "matching pairs" : "matching each graph with the others";

  for (std::size_t first = 0; first < open.size() && !interruption_;
       first += communicator_.size()) {
    Turn mine;
    parallel::on_every_rank(communicator_, [&] {
      if (const std::size_t k = first + communicator_.rank();
          k < open.size() && !reason_to_stop()) {
        const bool finished = fill(open[k], input(open[k]));
        (finished ? mine.finished : mine.cut_short).push_back(std::move(open[k]));
      }
      if (mine.finished.empty()) mine.interruption = reason_to_stop();
    });
    for (Turn& turn : parallel::all_gather(communicator_, std::move(mine))) {
      if (turn.interruption) interruption_ = turn.interruption;
      progress_.candidates += std::ssize(turn.finished);
      for (const Pairing& pairing : turn.finished)
        known[key(pairing)] = stored_.pairings.emplace_back(pairing);
      // A pair's best so far is better than nothing, but is not worth keeping.
      for (const Pairing& pairing : turn.cut_short) {
        if (pairing.round == 0) known[key(pairing)] = pairing;
      }
    }
    checkpoint(seconds() >= last_checkpoint_ + options_.store.checkpoint_seconds);
  }
  std::vector<Pairing> done;
  for (const Pairing& pairing : wanted) {
    if (const auto found = known.find(key(pairing)); found != known.end())
      done.push_back(std::move(found->second));
  }
  return done;
}

void Matcher::checkpoint(bool is_due) {
  if (!claim_ || !is_due) return;
  last_checkpoint_ = seconds();
  try {
    store::write_alignment(options_.store.path, stored_);
  } catch (const std::runtime_error& error) {
    if (options_.store.warn) options_.store.warn(error.what());
  }
}

void Matcher::save(const Alignment& alignment) {
  if (!claim_) return;
  std::vector<std::string> labels = options_.labels;
  while (labels.size() < graphs_.size())
    labels.push_back(fmt::format("graph {}", labels.size() + 1));
  const io::AlignSummary summary{graphs_, labels, settings_, alignment, communicator_.size()};
  stored_.naming = {summary_text(summary), summary_json(summary),
                    io::excerpt_json(graphs_, labels, alignment), alignment.rows};
  store::write_alignment(options_.store.path, stored_);
}

}  // namespace alignment
}  // namespace corrmatch
