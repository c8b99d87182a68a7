// Rank 0 claims the file and compares it with this run. All ranks receive the stored candidates,
// because every engine must see them; the leaders' matchings stay on rank 0.
#include "corrmatch/store.hpp"

#include <fmt/core.h>

#include "io/excerpt.hpp"
#include "io/summary.hpp"
#include "parallel/collective.hpp"
#include "parallel/message.hpp"
#include "search/knowledge.hpp"
#include "store/checksum.hpp"
#include "store/claim.hpp"
#include "store/files.hpp"

namespace corrmatch {
namespace {

namespace fs = std::filesystem;

store::Fields identify(const Input& input, const Settings& settings) {
  const auto pairs = [](const auto& list) -> std::string {
    if (list.empty()) return "not given";
    return fmt::format("{} pairs (checksum {:016x})", list.size(), store::checksum(list));
  };
  return {{"graph A", store::identity(input.a, settings)},
          {"graph B", store::identity(input.b, settings)},
          {"--seeds", pairs(input.seeds)},
          {"--similarity", pairs(input.similarity)},
          {"--start", pairs(input.start)}};
}

/// The search indexes its graphs with what it resumes from.
void check_fits(const SearchState& state, const Input& input, const Settings& settings,
                const fs::path& path) {
  Vertex a = input.a.size();
  Vertex b = input.b.size();
  if (!settings.same.empty()) {
    const search::Knowledge knowledge(make_problem(input), settings);
    (knowledge.bare().swapped ? a : b) += knowledge.bare().stand_ins;
  }
  const auto require = [&](bool holds) {
    if (!holds) throw InputError(path, "the store is damaged: its pairs do not fit the graphs");
  };
  for (const CandidateRecord& candidate : state.candidates) {
    for (const auto [u, v] : candidate.seeds) {
      require(u >= 0 && u < a && v >= 0 && v < b);
    }
  }
  const auto require_matching = [&](const Matching& matching, Vertex rows, Vertex columns) {
    require(std::ssize(matching) == rows);
    std::vector<bool> taken(columns);
    for (const Vertex v : matching) {
      if (v == no_vertex) continue;
      require(v >= 0 && v < columns && !taken[v]);
      taken[v] = true;
    }
  };
  for (const Leader& leader : state.leaders) require_matching(leader.matching, a, b);
  for (const Unfinished& each : state.unfinished)
    require_matching(each.matching, std::min(a, b), std::max(a, b));
}

void broadcast_state(SearchState& state, Communicator& communicator) {
  std::size_t leaders = state.leaders.size();
  parallel::broadcast(communicator, state.candidates, state.seconds, state.inherited,
                      state.unfinished, state.learned, leaders);
  state.leaders.resize(leaders);
  for (Leader& leader : state.leaders) parallel::broadcast(communicator, leader.candidate);
}

}  // namespace

struct Store::State {
  StoreOptions options;
  const Input& input;
  Settings settings;
  int ranks = 1;
  std::optional<store::Claim> claim{};  ///< On rank 0.
  store::Header header{};
  store::StoredRun earlier{};  ///< What the file held at the start.

  void open() {
    claim.emplace(options.path, options.resume);
    header = store::make_header(store::Kind::run, settings);
    header.inputs = identify(input, settings);
    if (!claim->found()) return write({}, nullptr);
    earlier = store::read_run(options.path);
    earlier.match.reset();
    store::check_compatible(earlier.header, header, options.path);
    check_fits(earlier.state, input, settings, options.path);
    if (earlier.header.program_version != header.program_version) earlier.state.unfinished.clear();
  }

  bool has_news(const SearchState& state) const {
    return state.candidates.size() > earlier.state.candidates.size() || !state.unfinished.empty() ||
           state.learned != earlier.state.learned;
  }

  void write(const SearchState& state, const store::StoredMatch* match) const {
    // A launch that only judges again leaves the earlier times and ranks as they were.
    const bool is_new = has_news(state) || !claim->found();
    store::write_run(options.path, header, is_new ? ranks : earlier.ranks,
                     is_new ? state : earlier.state, match);
  }

  void checkpoint(const SearchState& state) const {
    try {
      if (has_news(state)) write(state, nullptr);
    } catch (const std::runtime_error& error) {
      if (options.warn) options.warn(error.what());
    }
  }
};

Store::Store(StoreOptions options, const Input& input, const Settings& settings,
             Communicator* communicator)
    : state_(new State{std::move(options), input, settings}) {
  Communicator alone;
  Communicator& ranks = communicator != nullptr ? *communicator : alone;
  state_->ranks = ranks.size();
  parallel::on_rank_zero(ranks, [&] {
    validate(settings);
    state_->open();
  });
  broadcast_state(state_->earlier.state, ranks);
}

Store::~Store() = default;

Hooks Store::hooks(Hooks others) {
  others.keep_state = true;
  others.checkpoint_seconds = state_->options.checkpoint_seconds;
  others.checkpoint = [this, also = others.checkpoint](const SearchState& state) {
    state_->checkpoint(state);
    if (also) also(state);
  };
  const SearchState& earlier = state_->earlier.state;
  if (!earlier.candidates.empty() || !earlier.unfinished.empty() || !earlier.learned.empty())
    others.resume = &earlier;
  return others;
}

std::int64_t Store::resumed_candidates() const {
  return std::ssize(state_->earlier.state.candidates);
}

void Store::save(const Result& result, std::optional<double> accuracy) {
  if (!state_->claim) return;
  if (result.ending == Ending::cancelled && result.candidates_tried == 0) return;
  const Input& input = state_->input;
  const io::Summary summary{input, state_->settings, result, state_->ranks, accuracy};
  store::StoredMatch match{std::string(to_string(result.judgement.verdict)),
                           summary_text(summary),
                           summary_json(summary),
                           {},
                           store::aligned_corner(input, result.rows),
                           io::excerpt_json(input, result)};
  match.rows.reserve(result.rows.size());
  for (const auto [a, b, confidence] : result.rows) {
    match.rows.push_back({a, b, confidence, input.a.name(a), input.b.name(b)});
  }
  state_->write(result.state, &match);
}

}  // namespace corrmatch
