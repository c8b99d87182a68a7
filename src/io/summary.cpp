#include "io/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <nlohmann/json.hpp>
#include <numeric>

#include "corrmatch/version.hpp"
#include "graph/models.hpp"
#include "io/name_table.hpp"
#include "io/text.hpp"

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

/// The first few of `count` items, as the end of a sentence.
std::string listed(std::size_t count, const auto& item) {
  constexpr std::size_t most_listed = 10;
  std::string text;
  for (std::size_t k = 0; k < std::min(count, most_listed); ++k)
    text += (k == 0 ? "" : "; ") + item(k);
  return text + (count > most_listed ? "; and more, which --report lists." : ".");
}

std::string attributes_text(const std::vector<AttributeFit>& fits, bool used) {
  std::vector<AttributeFit> chosen;
  std::ranges::copy_if(fits, std::back_inserter(chosen),
                       [&](const AttributeFit& fit) { return (fit.nats > 0) == used; });
  std::ranges::stable_sort(chosen, std::greater(), &AttributeFit::nats);
  if (chosen.empty()) return "";
  return (used ? "Agreement beyond chance: " : "Ignored, because partners do not agree on them: ") +
         listed(chosen.size(), [&](std::size_t k) {
           return chosen[k].name + (used ? fmt::format(" {:.0f}%", 100 * chosen[k].agreement) : "");
         });
}

double expected_absent(const std::vector<float>& absent) {
  return std::accumulate(absent.begin(), absent.end(), 0.0);
}

/// The names of a graph that are not numbers and are in the other too, if those are many.
std::int64_t many_shared_names(const Graph& a, const Graph& b) {
  constexpr std::int64_t least = 5;
  constexpr double least_share = 0.1;
  if (a.names.empty() || b.names.empty()) return 0;
  // Serial names such as n1 and v2 say as little as numbers do.
  const auto is_word = [](std::string_view name) {
    const std::size_t end = name.find_last_not_of("0123456789");
    return end != std::string_view::npos && !to_number(name) && (end > 0 || name.size() == 1);
  };
  std::optional<NameTable> others;
  std::int64_t count = 0;
  for (Vertex u = 0; u < a.size(); ++u) {
    if (!is_word(a.names[u])) continue;
    if (!others) others.emplace(b.names);
    count += others->find(a.names[u]) != no_vertex ? 1 : 0;
  }
  const bool many = static_cast<double>(count) >= least_share * std::min(a.size(), b.size());
  return many && count >= least ? count : 0;
}

std::vector<std::string> names_of(const std::vector<Vertex>& vertices, const Graph& graph) {
  std::vector<std::string> names;
  names.reserve(vertices.size());
  for (const Vertex u : vertices) names.push_back(graph.name(u));
  return names;
}

/// The lines on what the user knew of the vertices, and on who has no counterpart.
void knowledge_lines(const Summary& summary, const auto& line) {
  const Input& input = summary.input;
  const Result& result = summary.result;
  const auto contradicted = [&](const char* what, const std::vector<Pair>& pairs) {
    if (pairs.empty()) return;
    line(what, fmt::format("The graphs contradict {} of the {}: ", pairs.size(), what) +
                   listed(pairs.size(), [&](std::size_t k) {
                     return input.a.name(pairs[k].a) + " = " + input.b.name(pairs[k].b);
                   }));
  };
  contradicted("seeds", result.judgement.doubtful_seeds);
  contradicted("names", result.doubtful_names);
  for (const bool used : {true, false}) {
    if (const auto text = attributes_text(result.attributes, used); !text.empty())
      line("columns", text);
  }
  for (const auto& [side, names] : {std::pair("A", names_of(result.partnerless_a, input.a)),
                                    {"B", names_of(result.partnerless_b, input.b)}}) {
    if (names.empty()) continue;
    line("same", fmt::format("--same leaves no partner for {} of {}: ", names.size(), side) +
                     listed(names.size(), [&all = names](std::size_t k) { return all[k]; }));
  }
  const double absent_a = expected_absent(result.absent_a);
  const double absent_b = expected_absent(result.absent_b);
  constexpr double notable_share = 0.02;
  if (result.judgement.verdict != Verdict::no_match &&
      absent_a + absent_b >= std::max(notable_share * (input.a.size() + input.b.size()), 2.0)) {
    line("absent", fmt::format("About {:.0f} vertices of A and {:.0f} of B have no counterpart; "
                               "--unmatched lists them.",
                               absent_a, absent_b));
  }
}

std::string shared_names_advice(const Settings& settings, const Graph& a, const Graph& b) {
  const std::int64_t count = settings.shared_names ? 0 : many_shared_names(a, b);
  if (count == 0) return "";
  return fmt::format(
      "{} names are in both graphs, and were not used. If they mean the same there, "
      "add --shared-names.",
      count);
}

std::vector<std::string> advice_of(const Summary& summary) {
  std::vector<std::string> advice = summary.result.judgement.advice;
  const std::string names = shared_names_advice(summary.settings, summary.input.a, summary.input.b);
  if (names.empty()) return advice;
  advice.insert(advice.begin(), names);
  advice.resize(std::min<std::size_t>(advice.size(), 2));
  return advice;
}

std::string_view ending_reason(Ending ending) {
  return ending_words.at(static_cast<std::size_t>(ending)).reason;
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
Json json_of(const std::optional<Rival>& rival, const Graph& graph) {
  if (!rival) return nullptr;
  return {{"rows", rival->rows},
          {"common_edges", rival->common_edges},
          {"check", graph.name(rival->check)},
          {"probability", rival->probability}};
}
Json json_of(Settings settings) {
  Json values;
  for (const Setting& setting : describe(settings)) {
    std::visit([&](const auto* value) { values[setting.name] = json_of(*value); }, setting.target);
  }
  return values;
}

/// The rows of an alignment that name vertices of several graphs.
struct NamingCounts {
  explicit NamingCounts(const Alignment& alignment) {
    for (const auto& [vertices, confidence] : alignment.rows) {
      const auto lacking = std::ranges::count(vertices, no_vertex);
      if (lacking + 1 >= std::ssize(vertices)) continue;
      ++shared;
      complete += lacking == 0 ? 1 : 0;
      right += confidence;
    }
  }
  std::int64_t shared = 0;
  std::int64_t complete = 0;
  double right = 0;
};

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
  knowledge_lines(summary, line);
  if (summary.accuracy) line("accuracy", fmt::format("{:.4f}", *summary.accuracy));
  line("search", fmt::format("{} candidate{} on {} rank{} in {:.2f} s, the best by {}; {}",
                             result.candidates_tried, result.candidates_tried == 1 ? "" : "s",
                             summary.ranks, summary.ranks == 1 ? "" : "s", summary.seconds(),
                             result.engine, ending_reason(result.ending)));

  for (const std::string& note : result.notes) line("note", note);
  for (const std::string& advice : advice_of(summary)) line("advice", advice);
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
  report["doubtful_names"] = names_of(result.doubtful_names, summary.input);
  report["rival"] = json_of(judgement.rival, summary.input.a);
  report["attributes"] = Json::array();
  for (const auto& [name, agreement, nats] : result.attributes)
    report["attributes"].push_back({{"name", name}, {"agreement", agreement}, {"nats", nats}});
  report["partnerless"] = {{"a", names_of(result.partnerless_a, summary.input.a)},
                           {"b", names_of(result.partnerless_b, summary.input.b)}};
  report["expected_absent"] = {{"a", expected_absent(result.absent_a)},
                               {"b", expected_absent(result.absent_b)}};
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
  report["advice"] = advice_of(summary);
  report["notes"] = result.notes;
  report["a"] = json_of(summary.input.a);
  report["b"] = json_of(summary.input.b);
  report["ranks"] = summary.ranks;
  report["settings"] = json_of(summary.settings);
  report["version"] = version();
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string summary_text(const AlignSummary& summary) {
  const Alignment& alignment = summary.alignment;
  const NamingCounts counts(alignment);
  std::string text;
  const auto line = [&](std::string_view label, std::string_view content) {
    text += fmt::format("{:<10}{}\n", label, content);
  };
  line("verdict",
       fmt::format("{}: {} vertices are in several graphs and {} in all {}; about {:.0f} "
                   "rows should be wholly right",
                   to_string(alignment.verdict), counts.shared, counts.complete,
                   summary.graphs.size(), counts.right));
  constexpr std::size_t few_graphs = 12;
  for (std::size_t g = 0; g < summary.graphs.size(); ++g) {
    const GraphFit& fit = alignment.graphs[g];
    const Graph& graph = summary.graphs[g];
    if (summary.graphs.size() <= few_graphs || fit.verdict != Verdict::matched) {
      line("graph", fmt::format("{}: {}; it shares {} of {} vertices and {} of {} edges",
                                summary.labels[g], to_string(fit.verdict), fit.shared_vertices,
                                graph.size(), fit.shared_edges, graph.skeleton.arcs() / 2));
    }
    if (!fit.rival) continue;
    line("rival", fmt::format("{} fits about as well in another way, such as its mirror image: {} "
                              "rows differ, with a chance of {:.0f}%. The deciding vertex is {}.",
                              summary.labels[g], fit.rival->rows, 100 * fit.rival->probability,
                              graph.name(fit.rival->check)));
  }
  line("search",
       fmt::format("{} pairs, then each graph against the others, on {} rank{} in {:.2f} "
                   "s; {}",
                   alignment.pairs.size(), summary.ranks, summary.ranks == 1 ? "" : "s",
                   summary.seconds_reading + alignment.seconds, ending_reason(alignment.ending)));
  for (const std::string& note : alignment.notes) line("note", note);
  const auto names = shared_names_advice(summary.settings, summary.graphs[0], summary.graphs[1]);
  if (!names.empty()) line("advice", names);
  return text;
}

std::string summary_json(const AlignSummary& summary) {
  const Alignment& alignment = summary.alignment;
  const NamingCounts counts(alignment);
  Json report{{"verdict", to_string(alignment.verdict)},
              {"rows", alignment.rows.size()},
              {"shared_rows", counts.shared},
              {"complete_rows", counts.complete},
              {"expected_right", counts.right},
              {"graphs", Json::array()},
              {"pairs", Json::array()}};
  for (std::size_t g = 0; g < summary.graphs.size(); ++g) {
    const GraphFit& fit = alignment.graphs[g];
    Json graph{{"label", summary.labels[g]},
               {"verdict", to_string(fit.verdict)},
               {"shared_vertices", fit.shared_vertices},
               {"shared_edges", fit.shared_edges},
               {"rival", json_of(fit.rival, summary.graphs[g])}};
    graph.update(json_of(summary.graphs[g]));
    report["graphs"].push_back(std::move(graph));
  }
  for (const PairFit& pair : alignment.pairs) {
    report["pairs"].push_back({{"a", summary.labels[pair.a]},
                               {"b", summary.labels[pair.b]},
                               {"verdict", to_string(pair.verdict)},
                               {"common_edges", pair.common_edges},
                               {"kept", pair.kept}});
  }
  report["ending"] = ending_name(alignment.ending);
  report["seconds"] = summary.seconds_reading + alignment.seconds;
  report["resumed_matches"] = alignment.resumed_matches;
  report["notes"] = alignment.notes;
  report["ranks"] = summary.ranks;
  report["settings"] = json_of(summary.settings);
  report["version"] = version();
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace corrmatch::io
