// Turns stores into the data that run.js and study.js draw. Long lists are reduced here, so that a
// page stays small however large the run was.
#include "report/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "store/files.hpp"
#include "study/study_store.hpp"
#include "study/table.hpp"

namespace corrmatch::report {
namespace {

using Json = nlohmann::json;

constexpr std::size_t most_points = 4000;  // Several for each pixel across.
constexpr std::size_t confidence_bins = 20;
constexpr std::size_t rows_listed = 50;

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

std::vector<double> load(const store::StoredRun& run) {
  std::vector<double> seconds(run.ranks);
  for (const CandidateRecord& candidate : run.state.candidates) {
    if (candidate.rank >= std::ssize(seconds)) seconds.resize(candidate.rank + 1);
    seconds[candidate.rank] += candidate.seconds;
  }
  return seconds;
}

void add_confidences(Json& data, const store::StoredMatch& match) {
  std::vector<std::int64_t> bins(confidence_bins);
  for (const store::NamedRow& row : match.rows) {
    ++bins[std::min(static_cast<std::size_t>(row.confidence * confidence_bins),
                    confidence_bins - 1)];
  }
  data["confidences"] = bins;

  std::vector<std::size_t> order(match.rows.size());
  std::iota(order.begin(), order.end(), 0);
  const std::size_t listed = std::min(rows_listed, order.size());
  std::ranges::partial_sort(order, order.begin() + listed, {}, [&](std::size_t row) {
    return std::pair(match.rows[row].confidence, row);
  });
  Json& least_sure = data["least_sure"] = Json::array();
  for (const std::size_t row : std::span(order).first(listed)) {
    least_sure.push_back(
        {match.rows[row].name_a, match.rows[row].name_b, match.rows[row].confidence});
  }
}

Json aligned(const store::StoredMatch& match) {
  const store::Aligned& corner = match.aligned;
  Json data{{"names_a", Json::array()}, {"names_b", Json::array()}, {"edges", Json::array()}};
  for (const auto row : corner.rows) {
    data["names_a"].push_back(match.rows[row].name_a);
    data["names_b"].push_back(match.rows[row].name_b);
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
  data["candidates"] = overlaps(run.state.candidates);
  data["candidate_count"] = run.state.candidates.size();
  data["load"] = load(run);
  if (!run.match) {
    data["verdict"] = "unfinished";
    data["summary"] = "This is a checkpoint. The same command with --resume continues it.";
    return data;
  }
  data["verdict"] = run.match->verdict;
  data["summary"] = run.match->summary_text;
  data["aligned"] = aligned(*run.match);
  add_confidences(data, *run.match);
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

}  // namespace

std::string page(const std::vector<std::string>& stores, std::string_view chart_js) {
  Json data;
  if (store::kind_of(stores.front()) == store::Kind::study) {
    data = study_data(stores);
  } else {
    data = stores.size() == 1 ? run_data(stores.front()) : scaling_data(stores);
  }
  data["stores"] = stores;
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
</head>
<body><noscript>This report is drawn by JavaScript.</noscript></body>
</html>
)",
                     embedded_style(), script_safe(data), chart_js, embedded_script());
}

}  // namespace corrmatch::report
