// Turns the user's pairs to the problem's orientation, runs the trace, and writes it out.
#include "cli/trace_text.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "engines/sets/trace.hpp"

namespace corrmatch::cli {
namespace {

using Json = nlohmann::ordered_json;

sets::Trace run_trace(const Input& input, const Settings& settings,
                      const std::vector<Pair>& guessed, const Matching& truth) {
  const Problem problem = make_problem(input);
  sets::Trace trace = sets::trace(problem, settings, problem.reoriented(guessed),
                                  problem.reoriented(pairs_of(truth)));
  if (!problem.swapped) return trace;
  for (sets::RoundTrace& round : trace.rounds) {
    std::swap(round.sizes[0], round.sizes[1]);
    std::swap(round.gram_spectra[0], round.gram_spectra[1]);
  }
  return trace;
}

std::string quartiles(const std::vector<float>& rising) {
  std::string text;
  for (std::size_t i = 0; i <= 4; ++i) {
    const float value = rising[i * (rising.size() - 1) / 4];
    text += fmt::format("{:7.2f}", std::abs(value) < 0.005F ? 0 : value);  // Never -0.00.
  }
  return text;
}

std::string round_text(std::size_t t, const sets::RoundTrace& round) {
  std::string text =
      fmt::format("\nRound {}: {} sets, {} directions", t, round.sets, round.directions);
  text += t > 0 ? fmt::format(", draws of beta: {}\n", round.draws) : "\n";
  const auto line = [&](std::string_view name, const std::string& predicted,
                        const std::string& measured) {
    text += measured.empty() ? fmt::format("  {:<21}{}\n", name, predicted)
                             : fmt::format("  {:<21}{:<38}{}\n", name, predicted, measured);
  };
  const auto figure = [](double value) { return fmt::format("{:7.3f}", value); };
  const auto& measured = round.measured;
  line("", "predicted", "measured");
  for (int graph = 0; graph < 2; ++graph) {
    const sets::SetSizes& sizes = round.sizes[graph];
    line(fmt::format("set sizes in {}", "AB"[graph]), fmt::format("{:7.1f}", round.predicted_size),
         fmt::format("{:7.1f} ({:.0f} to {:.0f})", sizes.mean, sizes.least, sizes.greatest));
  }
  line("signal of the sets", figure(round.predicted.sets), measured ? figure(measured->sets) : "");
  line("signal of degrees", figure(round.predicted.degrees),
       measured ? figure(measured->degrees) : "");
  line("spectrum of Phi in A", quartiles(round.phi_spectrum), quartiles(round.gram_spectra[0]));
  line("spectrum of Phi in B", quartiles(round.phi_spectrum), quartiles(round.gram_spectra[1]));
  line("spectrum of Psi", quartiles(round.predicted.spectrum),
       measured ? quartiles(measured->spectrum) : "");
  text += fmt::format(
      "  Lemma 2.2: {:.0f}% of the spectrum of Phi is in its band, and {:.0f}% of Psi's\n",
      100 * round.phi_in_band, 100 * round.psi_in_band);
  text += fmt::format("  (3.1): Delta = 10^{:.0f}\n", round.log10_delta);
  if (round.share_right) {
    text += fmt::format("  finishing here gets {:.1f}% right, before seeded matching\n",
                        100 * *round.share_right);
  }
  return text;
}

std::string conditions_text(const sets::Conditions& conditions) {
  std::string text =
      fmt::format("\n{:<48}{:>10}{:>10}{:>14}\n", "Definition 3.1, as mean shares of n",
                  "predicted", "measured", "Delta needed");
  for (const sets::Condition& c : conditions) {
    text += fmt::format("  {:<6}{:<40}", c.numeral, c.subject);
    text += c.cases == 0
                ? fmt::format("{:>10}{:>10}{:>14}\n", "-", "-", "-")
                : fmt::format("{:10.4f}{:10.4f}{:14.3f}\n", c.predicted, c.measured, c.delta);
  }
  return text;
}

Json signal_json(const sets::Signal& signal) {
  return {{"sets", signal.sets}, {"degrees", signal.degrees}, {"spectrum", signal.spectrum}};
}

Json round_json(const sets::RoundTrace& round) {
  Json json{{"sets", round.sets},
            {"directions", round.directions},
            {"draws", round.draws},
            {"predicted_size", round.predicted_size},
            {"phi_spectrum", round.phi_spectrum},
            {"phi_in_band", round.phi_in_band},
            {"psi_in_band", round.psi_in_band},
            {"log10_delta", round.log10_delta},
            {"predicted_signal", signal_json(round.predicted)}};
  for (int graph = 0; graph < 2; ++graph) {
    json[graph == 0 ? "a" : "b"] = {{"least_size", round.sizes[graph].least},
                                    {"mean_size", round.sizes[graph].mean},
                                    {"greatest_size", round.sizes[graph].greatest},
                                    {"spectrum", round.gram_spectra[graph]}};
  }
  if (round.measured) json["measured_signal"] = signal_json(*round.measured);
  if (round.share_right) json["share_right"] = *round.share_right;
  return json;
}

}  // namespace

std::string trace_text(const Input& input, const Settings& settings,
                       const std::vector<Pair>& guessed, const Matching& truth) {
  const sets::Trace trace = run_trace(input, settings, guessed, truth);
  std::string text = "Trace of the sets engine. A spectrum is its least, quartiles and greatest.\n";
  for (const std::string& remark : trace.remarks) text += "  " + remark + "\n";
  for (std::size_t t = 0; t < trace.rounds.size(); ++t) text += round_text(t, trace.rounds[t]);
  return text + conditions_text(trace.conditions);
}

std::string trace_json(const Input& input, const Settings& settings,
                       const std::vector<Pair>& guessed, const Matching& truth) {
  const sets::Trace trace = run_trace(input, settings, guessed, truth);
  Json json{{"remarks", trace.remarks}, {"rounds", Json::array()}, {"conditions", Json::object()}};
  for (const sets::RoundTrace& round : trace.rounds) json["rounds"].push_back(round_json(round));
  for (const sets::Condition& c : trace.conditions) {
    if (c.cases == 0) continue;
    json["conditions"][std::string(c.numeral)] = {{"cases", c.cases},
                                                  {"predicted", c.predicted},
                                                  {"measured", c.measured},
                                                  {"delta", c.delta}};
  }
  return json.dump(2) + "\n";
}

}  // namespace corrmatch::cli
