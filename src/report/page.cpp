// Turns answers and stores into the data that the scripts draw. Long lists are reduced here, so
// that a page stays small however large the run was.
#include "report/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/excerpt.hpp"
#include "store/alignment.hpp"
#include "store/files.hpp"
#include "study/study_store.hpp"
#include "study/table.hpp"
#include "study/threshold.hpp"

namespace corrmatch::report {
namespace {

using Json = nlohmann::json;

constexpr std::size_t most_points = 4000;  // Several for each pixel across.

Json overlaps(const std::vector<CandidateRecord>& candidates) {
  Json points = Json::array();
  const std::size_t stride = (candidates.size() + most_points - 1) / most_points;
  for (std::size_t first = 0; first < candidates.size(); first += stride) {
    const auto run =
        std::span(candidates).subspan(first, std::min(stride, candidates.size() - first));
    const auto best = std::ranges::max_element(run, {}, &CandidateRecord::overlap);
    points.push_back(
        {{"x", first + (best - run.begin())}, {"y", best->overlap}, {"engine", best->engine}});
  }
  return points;
}

void add_search(Json& data, const SearchState& state, std::int64_t ranks) {
  std::vector<double> seconds(ranks);
  for (const CandidateRecord& candidate : state.candidates) {
    if (candidate.rank >= std::ssize(seconds)) seconds.resize(candidate.rank + 1);
    seconds[candidate.rank] += candidate.seconds;
  }
  data["load"] = seconds;
  data["candidates"] = overlaps(state.candidates);
  data["candidate_count"] = state.candidates.size();
}

/// What answer.js draws. A text that is not JSON throws `Json::exception`.
void add_answer(Json& data, const std::string& summary, const std::string& report,
                const std::string& excerpt) {
  data["summary"] = summary;
  data["report"] = Json::parse(report);
  data["verdict"] = data["report"].at("verdict");
  data["excerpt"] = Json::parse(excerpt);
}

/// For a store of version 0.1, which kept no neighbours.
std::string excerpt_without_edges(const std::vector<store::NamedRow>& rows) {
  const auto side = [&](std::string store::NamedRow::*name) {
    std::vector<std::uint64_t> offsets{0};
    std::vector<char> text;
    for (const store::NamedRow& row : rows) {
      text.insert(text.end(), (row.*name).begin(), (row.*name).end());
      offsets.push_back(text.size());
    }
    return make_graph({.vertices = static_cast<Vertex>(rows.size()),
                       .names = {std::move(offsets), std::move(text)}});
  };
  Result result;
  for (Vertex u = 0; u < std::ssize(rows); ++u) result.rows.push_back({u, u, rows[u].confidence});
  return io::excerpt_json({side(&store::NamedRow::name_a), side(&store::NamedRow::name_b)}, result);
}

template <class NameA, class NameB>
Json corner_data(const store::Aligned& corner, const NameA& name_a, const NameB& name_b) {
  Json data{{"names_a", Json::array()}, {"names_b", Json::array()}, {"edges", Json::array()}};
  for (const auto row : corner.rows) {
    data["names_a"].push_back(name_a(row));
    data["names_b"].push_back(name_b(row));
  }
  for (const auto [from, to, in] : corner.edges) data["edges"].push_back({from, to, in});
  return data;
}

Json basics(std::string_view kind, const store::Header& header) {
  return {{"kind", kind}, {"version", header.program_version}, {"settings", header.settings}};
}

Json run_data(const std::string& path) {
  const store::StoredRun run = store::read_run(path);
  Json data = basics("run", run.header);
  add_search(data, run.state, run.ranks);
  if (!run.match) {
    data["verdict"] = "unfinished";
    data["summary"] = "This is a checkpoint. The same command with --resume continues it.";
    return data;
  }
  const store::StoredMatch& match = *run.match;
  data["without_edges"] = match.excerpt.empty();
  add_answer(data, match.summary_text, match.summary_json,
             match.excerpt.empty() ? excerpt_without_edges(match.rows) : match.excerpt);
  data["aligned"] = corner_data(
      match.aligned, [&](auto row) { return match.rows[row].name_a; },
      [&](auto row) { return match.rows[row].name_b; });
  return data;
}

Json alignment_data(const std::vector<std::string>& paths) {
  if (paths.size() > 1) throw InputError(paths.front(), "an alignment has a page of its own");
  const store::StoredAlignment stored = store::read_alignment(paths.front());
  if (!stored.naming) {
    throw InputError(paths.front(),
                     "this alignment is unfinished. The same command with --resume continues it");
  }
  Json data = basics("alignment", stored.header);
  add_answer(data, stored.naming->summary_text, stored.naming->summary_json,
             stored.naming->excerpt);
  return data;
}

Json scaling_data(const std::vector<std::string>& paths) {
  Json data;
  std::optional<store::Header> first;
  for (const std::string& path : paths) {
    const store::StoredRun run = store::read_run(path);
    if (!first) data = basics("scaling", first.emplace(run.header));
    store::check_compatible(run.header, *first, path);
    if (run.state.candidates.empty()) throw InputError(path, "it has no candidate to time");
    data["runs"].push_back({{"store", path},
                            {"ranks", run.ranks},
                            {"candidates", run.state.candidates.size()},
                            {"seconds", run.state.seconds}});
  }
  return data;
}

Json study_data(const std::vector<std::string>& paths) {
  study::StoredStudy all = study::read_study(paths.front());
  for (const std::string& path : std::span(paths).subspan(1)) study::merge_study(path, all);
  Json data = basics("study", all.header);
  data["success"] = all.success;
  data["otter_line"] = study::otter_line;
  data["thresholds"] = Json::array();
  for (const auto& [cell, trials, rho, least_solved] :
       study::thresholds(all.outcomes, all.success)) {
    data["thresholds"].push_back({{"model", cell.model},
                                  {"engine", cell.engine},
                                  {"n", cell.n},
                                  {"degree", cell.degree},
                                  {"trials", trials},
                                  {"rho", rho.value},
                                  {"low", rho.low},
                                  {"high", rho.high},
                                  {"least", least_solved}});
  }
  data["cells"] = Json::array();
  for (const study::Row& row : study::tabulate(all.outcomes, all.success)) {
    const study::Cell& cell = row.cell;
    data["cells"].push_back({{"model", cell.model},
                             {"engine", cell.engine},
                             {"n", cell.n},
                             {"degree", cell.degree},
                             {"rho", cell.rho},
                             {"limit", study::information_limit(cell.n, cell.degree)},
                             {"trials", row.trials},
                             {"successes", row.successes},
                             {"rate", row.rate.value},
                             {"low", row.rate.low},
                             {"high", row.rate.high},
                             {"accuracy", row.mean_accuracy},
                             {"seconds", row.median_seconds}});
  }
  return data;
}

/// JSON with no "<", so that no name can end the element that holds it.
std::string script_safe(const Json& data) {
  std::string safe;
  for (const char c : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    safe += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  }
  return safe;
}

std::string html(const Json& data, std::string_view chart_js) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>corrmatch report</title>
<style>{}</style>
<script id="data" type="application/json">{}</script>
<script>{}</script>
<script>{}</script>
<script>{}</script>
</head>
<body><noscript>This report is drawn by JavaScript.</noscript></body>
</html>
)",
                     embedded_style(), script_safe(data), chart_js,
                     data.contains("excerpt") ? embedded_cytoscape() : "", embedded_script());
}

}  // namespace

std::string page(const std::vector<std::string>& stores, std::string_view chart_js) {
  Json data;
  try {
    const auto kind = store::kind_of(stores.front());
    if (kind == store::Kind::study) {
      data = study_data(stores);
    } else if (kind == store::Kind::alignment) {
      data = alignment_data(stores);
    } else {
      data = stores.size() == 1 ? run_data(stores.front()) : scaling_data(stores);
    }
  } catch (const Json::exception&) {
    throw InputError(stores.front(), "its summary is damaged");
  }
  data["stores"] = stores;
  return html(data, chart_js);
}

std::string page(const io::Summary& summary) {
  const Input& input = summary.input;
  const Result& result = summary.result;
  Json data = basics("run", store::make_header(store::Kind::run, summary.settings));
  if (!result.state.candidates.empty()) add_search(data, result.state, summary.ranks);
  add_answer(data, summary_text(summary), summary_json(summary), io::excerpt_json(input, result));
  data["aligned"] = corner_data(
      store::aligned_corner(input, result.rows),
      [&](auto row) { return input.a.name(result.rows[row].a); },
      [&](auto row) { return input.b.name(result.rows[row].b); });
  return html(data, embedded_chart_js());
}

std::string page(const io::AlignSummary& summary) {
  Json data = basics("alignment", store::make_header(store::Kind::alignment, summary.settings));
  add_answer(data, summary_text(summary), summary_json(summary),
             io::excerpt_json(summary.graphs, summary.labels, summary.alignment));
  return html(data, embedded_chart_js());
}

}  // namespace corrmatch::report
