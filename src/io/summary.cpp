#include "io/summary.hpp"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>

#include "corrmatch/version.hpp"
#include "graph/models.hpp"

namespace corrmatch::io {
namespace {

using Json = nlohmann::ordered_json;

struct EndingWords {
  std::string_view name;
  std::string_view reason;
};

/// In the order of `Ending`.
constexpr std::array<EndingWords, 5> ending_words{{{"solved", "more work would not help"},
                                                   {"exhausted", "it had nothing more to try"},
                                                   {"budget", "the budget is spent"},
                                                   {"time-limit", "the time limit was reached"},
                                                   {"cancelled", "it was told to stop"}}};

double expected_right(const Result& result) {
  double sum = 0;
  for (const ScoredPair& row : result.rows) sum += row.score;
  return sum;
}

std::string doubtful_seeds_text(const Summary& summary) {
  constexpr std::size_t most_listed = 10;
  const std::vector<Pair>& seeds = summary.result.judgement.doubtful_seeds;
  std::string text = fmt::format("The graphs contradict {} of the seeds:", seeds.size());
  for (const auto [a, b] : std::span(seeds).first(std::min(seeds.size(), most_listed))) {
    text += fmt::format(" {} = {};", summary.input.a.name(a), summary.input.b.name(b));
  }
  text.pop_back();
  return text + (seeds.size() > most_listed ? "; and more, which --report lists." : ".");
}

Json names_of(const std::vector<Pair>& pairs, const Input& input) {
  Json names = Json::array();
  for (const auto [a, b] : pairs) names.push_back(Json::array({input.a.name(a), input.b.name(b)}));
  return names;
}

template <class T>
Json json_of(const T& value) {
  return value;
}
template <class T>
Json json_of(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}
Json json_of(const Estimate& estimate) {
  return {{"value", estimate.value}, {"low", estimate.low}, {"high", estimate.high}};
}
Json json_of(const Graph& graph) {
  return {{"vertices", graph.size()},
          {"edges", graph.edges()},
          {"directed", graph.directed},
          {"weighted", graph.weighted},
          {"layers", graph.layers.size()}};
}
Json json_of(Settings settings) {
  Json values;
  for (const Setting& setting : describe(settings)) {
    std::visit([&](const auto* value) { values[setting.name] = json_of(*value); }, setting.target);
  }
  return values;
}

}  // namespace

double accuracy(const Result& result, const Matching& truth) {
  Matching matching(truth.size(), no_vertex);
  for (const ScoredPair& row : result.rows) matching[row.a] = row.b;
  return share_right(matching, truth);
}

std::string_view ending_name(Ending ending) {
  return ending_words.at(static_cast<std::size_t>(ending)).name;
}

std::string summary_text(const Summary& summary) {
  const Result& result = summary.result;
  const Judgement& judgement = result.judgement;
  std::string text;
  const auto line = [&](std::string_view label, std::string_view content) {
    text += fmt::format("{:<10}{}\n", label, content);
  };
  line("verdict",
       fmt::format("{}: {} vertices are paired, of which about {:.0f} should be right",
                   to_string(judgement.verdict), result.rows.size(), expected_right(result)));
  line("edges", fmt::format("{} in common, of {} in A and {} in B", result.common_edges,
                            summary.input.a.edges(), summary.input.b.edges()));
  if (judgement.verdict != Verdict::no_match) {
    line("rho",
         fmt::format("{:.3f} is the correlation of the edges (95% interval {:.3f} to {:.3f})",
                     judgement.rho.value, judgement.rho.low, judgement.rho.high));
  }
  for (const Evidence& evidence : judgement.evidence) {
    if (!evidence.text.empty()) line("trust", evidence.text);
  }
  if (const auto& rival = judgement.rival) {
    line("rival",
         fmt::format(
             "A different match, such as a mirror image, fits about as well ({} common edges).",
             rival->common_edges));
    line("", fmt::format(
                 "It differs in {} rows, and has a chance of {:.0f}%. The deciding vertex is {}.",
                 rival->rows, 100 * rival->probability, summary.input.a.name(rival->check)));
  }
  if (!judgement.doubtful_seeds.empty()) line("seeds", doubtful_seeds_text(summary));
  if (summary.accuracy) line("accuracy", fmt::format("{:.4f}", *summary.accuracy));
  line("search",
       fmt::format("{} candidate{} on {} rank{} in {:.2f} s, the best by {}; {}",
                   result.candidates_tried, result.candidates_tried == 1 ? "" : "s", summary.ranks,
                   summary.ranks == 1 ? "" : "s", summary.seconds(), result.engine,
                   ending_words.at(static_cast<std::size_t>(result.ending)).reason));

  for (const std::string& note : result.notes) line("note", note);
  for (const std::string& advice : judgement.advice) line("advice", advice);
  return text;
}

std::string summary_json(const Summary& summary) {
  const Result& result = summary.result;
  const Judgement& judgement = result.judgement;
  Json report;
  report["verdict"] = to_string(judgement.verdict);
  report["common_edges"] = result.common_edges;
  report["rho"] = judgement.rho.value;
  report["rho_low"] = judgement.rho.low;
  report["rho_high"] = judgement.rho.high;
  if (summary.accuracy) report["accuracy"] = *summary.accuracy;
  report["rows"] = result.rows.size();
  report["expected_right"] = expected_right(result);
  report["objective"] = result.objective;
  report["candidates_tried"] = result.candidates_tried;
  report["engine"] = result.engine;
  report["guessed_seeds"] = names_of(result.seeds, summary.input);
  report["doubtful_seeds"] = names_of(judgement.doubtful_seeds, summary.input);
  report["rival"] = nullptr;
  if (const auto& rival = judgement.rival) {
    report["rival"] = {{"rows", rival->rows},
                       {"common_edges", rival->common_edges},
                       {"check", summary.input.a.name(rival->check)},
                       {"probability", rival->probability}};
  }
  report["ending"] = ending_name(result.ending);
  report["seconds"] = summary.seconds();
  report["seconds_to_best"] = summary.seconds_reading + result.seconds_to_best;
  report["seconds_reading"] = summary.seconds_reading;
  report["seconds_judging"] = result.seconds_judging;
  report["seconds_writing"] = summary.seconds_writing;
  report["lost_a"] = json_of(judgement.lost_a);
  report["lost_b"] = json_of(judgement.lost_b);
  report["evidence"] = Json::object();
  for (const Evidence& evidence : judgement.evidence) {
    report["evidence"][evidence.name] = evidence.value;
  }
  report["advice"] = judgement.advice;
  report["notes"] = result.notes;
  report["a"] = json_of(summary.input.a);
  report["b"] = json_of(summary.input.b);
  report["ranks"] = summary.ranks;
  report["settings"] = json_of(summary.settings);
  report["version"] = version();
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace corrmatch::io
