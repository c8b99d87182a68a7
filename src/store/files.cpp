#include "store/files.hpp"

#include <fmt/core.h>

#include <array>

#include "store/columns.hpp"

namespace corrmatch::store {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t most_ranks = 1 << 24;  // Beyond any machine, and small enough to list.

/// Both are in the order of `Kind`.
constexpr std::array format_names{"corrmatch run", "corrmatch study", "corrmatch alignment"};
constexpr std::array kind_words{"a run", "a study", "an alignment"};

const char* format_name(Kind kind) { return format_names.at(static_cast<std::size_t>(kind)); }
const char* kind_word(Kind kind) { return kind_words.at(static_cast<std::size_t>(kind)); }

std::optional<Kind> kind_in(const Group& root) {
  for (const Kind kind : {Kind::run, Kind::study, Kind::alignment}) {
    if (root.has_attribute("format") && root.text("format") == format_name(kind)) return kind;
  }
  return std::nullopt;
}

using Field = std::pair<std::string, std::string>;
constexpr auto field_layout = [](auto& each) {
  each.column("name", &Field::first);
  each.column("value", &Field::second);
};

Fields read_fields(const Group& root, const std::string& name) {
  std::vector<Field> fields;
  read_columns(root, name, fields, field_layout);
  return {fields.begin(), fields.end()};
}

constexpr auto candidate_layout = [](auto& each) {
  each.column("engine", &CandidateRecord::engine);
  each.column("variant", &CandidateRecord::variant);
  each.column("round", &CandidateRecord::round);
  each.column("overlap", &CandidateRecord::overlap);
  each.column("objective", &CandidateRecord::objective);
  each.column("standing", &CandidateRecord::standing);
  each.column("rank", &CandidateRecord::rank);
  each.column("seconds", &CandidateRecord::seconds);
  each.column("finished_at", &CandidateRecord::finished_at);
  each.lists("seeds", &CandidateRecord::seeds, [](auto& pair) {
    pair.column("a", &Pair::a);
    pair.column("b", &Pair::b);
  });
  each.lists("notes", &CandidateRecord::note,
             [](auto& note) { note.column("value", std::identity()); });
};

constexpr auto leader_layout = [](auto& each) {
  each.column("candidate", &Leader::candidate);
  each.lists("matchings", &Leader::matching,
             [](auto& vertex) { vertex.column("b", std::identity()); });
};

constexpr auto unfinished_layout = [](auto& each) {
  each.column("candidate", &Unfinished::candidate);
  each.column("draws", &Unfinished::draws);
  each.lists("figures", &Unfinished::figures,
             [](auto& figure) { figure.column("value", std::identity()); });
  each.lists("matchings", &Unfinished::matching,
             [](auto& vertex) { vertex.column("partner", std::identity()); });
};

constexpr auto row_layout = [](auto& each) {
  each.column("a", &NamedRow::name_a);
  each.column("b", &NamedRow::name_b);
  each.column("confidence", &NamedRow::confidence);
  each.column("index_a", &NamedRow::a);
  each.column("index_b", &NamedRow::b);
};

constexpr auto aligned_layout = [](auto& each) {
  each.column("from", &Aligned::Edge::from);
  each.column("to", &Aligned::Edge::to);
  each.column("in", &Aligned::Edge::in);
};

bool below(std::int64_t index, std::int64_t count) { return index >= 0 && index < count; }

StoredMatch read_match(const Group& root) {
  StoredMatch match;
  const Group group = read_columns(root, "match", match.rows, row_layout);
  match.verdict = group.text("verdict");
  match.summary_text = group.text("summary");
  match.summary_json = group.text("report");
  match.excerpt = read_excerpt(root);
  Aligned& aligned = match.aligned;
  aligned.rows =
      read_columns(root, "aligned", aligned.edges, aligned_layout).read<std::int32_t>("rows");

  for (const NamedRow& row : match.rows)
    require(row.confidence >= 0 && row.confidence < 1.001, "match");
  for (const auto row : aligned.rows) require(below(row, std::ssize(match.rows)), "aligned");
  return match;
}

}  // namespace

void write_excerpt(const Group& root, const std::string& json) {
  if (!json.empty()) root.create_group("excerpt").write("json", json);
}

std::string read_excerpt(const Group& root) {
  if (!root.has("excerpt")) return "";
  const std::vector<char> json = root.group("excerpt").read<char>("json");
  return {json.begin(), json.end()};
}

void write_store(const fs::path& path, const Header& header,
                 const std::function<void(const Group&)>& fill) {
  io::hdf5::write_file(path, [&](const Group& root) {
    root.set_text("format", format_name(header.kind));
    root.set_integer("format_version", format_version);
    root.set_text("program_version", header.program_version);
    write_columns<Field>(root, "settings", {header.settings.begin(), header.settings.end()},
                         field_layout);
    write_columns<Field>(root, "inputs", {header.inputs.begin(), header.inputs.end()},
                         field_layout);
    fill(root);
  });
}

Header read_store(const fs::path& path, Kind kind, const std::function<void(const Group&)>& use) {
  Header header;
  try {
    io::hdf5::read_file(path, [&](const Group& root) {
      const auto found = kind_in(root);
      if (!found) throw InputError(path, "this is not a corrmatch store");
      if (found != kind) {
        throw InputError(path,
                         fmt::format("it holds {}, not {}", kind_word(*found), kind_word(kind)));
      }
      if (const auto version = root.integer("format_version"); version > format_version) {
        throw InputError(path,
                         fmt::format("its format version is {}, and this corrmatch reads up to {}",
                                     version, format_version));
      }
      header = {kind, root.text("program_version"), read_fields(root, "settings"),
                read_fields(root, "inputs")};
      use(root);
    });
  } catch (const Damaged& damaged) {
    throw InputError(path, fmt::format("'{}' is damaged", damaged.item));
  }
  return header;
}

std::optional<Kind> kind_of(const fs::path& path) {
  std::optional<Kind> kind;
  if (!fs::is_regular_file(path)) return kind;
  try {
    io::hdf5::read_file(path, [&](const Group& root) { kind = kind_in(root); });
  } catch (const InputError&) {
    return std::nullopt;
  }
  return kind;
}

void write_run(const fs::path& path, const Header& header, std::int64_t ranks,
               const SearchState& state, const StoredMatch* match) {
  write_store(path, header, [&](const Group& root) {
    root.set_integer("ranks", ranks);
    root.set_number("seconds", state.seconds);
    root.set_integer("inherited", state.inherited);
    write_columns(root, "candidates", state.candidates, candidate_layout);
    write_columns(root, "leaders", state.leaders, leader_layout);
    if (!state.unfinished.empty())
      write_columns(root, "unfinished", state.unfinished, unfinished_layout);
    if (!state.learned.empty()) root.write("learned", state.learned);
    if (match == nullptr) return;
    const Group group = write_columns(root, "match", match->rows, row_layout);
    group.set_text("verdict", match->verdict);
    group.set_text("summary", match->summary_text);
    group.set_text("report", match->summary_json);
    write_excerpt(root, match->excerpt);
    write_columns(root, "aligned", match->aligned.edges, aligned_layout)
        .write("rows", match->aligned.rows);
  });
}

StoredRun read_run(const fs::path& path) {
  StoredRun run;
  SearchState& state = run.state;
  run.header = read_store(path, Kind::run, [&](const Group& root) {
    run.ranks = root.integer("ranks");
    state.seconds = root.number("seconds");
    if (root.has_attribute("inherited")) state.inherited = root.integer("inherited");
    read_columns(root, "candidates", state.candidates, candidate_layout);
    read_columns(root, "leaders", state.leaders, leader_layout);
    if (root.has("unfinished"))
      read_columns(root, "unfinished", state.unfinished, unfinished_layout);
    if (root.has("learned")) state.learned = root.read<double>("learned");
    if (root.has("match")) run.match = read_match(root);

    require(below(run.ranks, most_ranks), "ranks");
    require(below(state.inherited, std::ssize(state.candidates) + 1), "inherited");
    for (const auto& candidate : state.candidates)
      require(below(candidate.rank, most_ranks), "rank");
    for (const Unfinished& each : state.unfinished)
      require(each.candidate >= 0 && each.draws >= 0, "unfinished");
    for (const Leader& leader : state.leaders) {
      require(below(leader.candidate, std::ssize(state.candidates)), "leaders");
    }
  });
  return run;
}

}  // namespace corrmatch::store
