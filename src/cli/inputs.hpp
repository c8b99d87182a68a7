// The options that say how to read graphs, and the reading itself, for every command.
#pragma once

#include <string>
#include <vector>

#include "corrmatch/match.hpp"

namespace corrmatch::cli {

struct InputOptions {
  std::string a;
  std::string b;
  std::string seeds;
  std::string similarity;
  std::string start;
  std::string truth;
};

/// The positional A and B.
std::vector<Setting> graph_arguments(InputOptions& options);
/// --directed, --weighted, --format, --seeds, --similarity, --truth and the like.
std::vector<Setting> input_options(InputOptions& options);

struct Inputs {
  Input input;
  Matching truth;                  ///< Empty without --truth. The search never receives it.
  std::vector<std::string> notes;  ///< For the summary: what was ignored or dropped.
};

Inputs read_inputs(const InputOptions& options);

}  // namespace corrmatch::cli
