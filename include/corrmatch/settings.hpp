// The one settings struct of the command line, studies, the store and Python.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "corrmatch/sets_settings.hpp"

namespace corrmatch {

struct Settings {
  std::string engine = "auto";
  std::optional<double> rho{};                ///< The edge correlation, if known.
  std::optional<std::int64_t> candidates{};   ///< Replaces the default budget.
  std::optional<double> time_limit{};         ///< In seconds. Replaces the default budget.
  std::optional<std::int64_t> seed_length{};  ///< Guess sequences of exactly this many pairs.
  bool exhaustive = false;                    ///< Try every sequence, with no early stop.
  std::int64_t threads = 0;                   ///< In each rank. 0: the cores that it was given.
  std::int64_t seed = 1;                      ///< Of the random numbers.
  std::int64_t alternatives = 0;              ///< The likeliest partners to list for each vertex.
  double min_confidence = 0;                  ///< Rows below this are dropped.
  SetsSettings sets{};
  std::optional<double> weight_power{};  ///< Of the weights in the objective. By default ½.
  std::string objective = "edges";       ///< Or "s3".
  std::int64_t team = 0;  ///< Ranks that share one candidate. 0: chosen from the input.
  /// The vertex attributes that are evidence. By default, all that are marked as such.
  std::vector<std::string> attributes{};
  std::vector<std::string> same{};  ///< Attributes on which partners must agree. A gap fits any.
  bool shared_names = false;        ///< An equal name is strong evidence, which edges can overrule.
};

/// A named, documented reference to one value.
struct Setting {
  using Target = std::variant<bool*, std::int64_t*, double*, std::string*, std::optional<bool>*,
                              std::optional<std::int64_t>*, std::optional<double>*,
                              std::vector<std::int64_t>*, std::vector<std::string>*>;

  std::string name;  ///< As on the command line, without the leading dashes.
  std::string help;
  Target target;
  bool shapes_candidates = false;  ///< A run cannot resume with another value.
};

/// Every field of `settings`, by name.
std::vector<Setting> describe(Settings& settings);

/// Throws `InputError` for a value out of range, or for two settings that exclude each other.
void validate(const Settings& settings);

}  // namespace corrmatch
