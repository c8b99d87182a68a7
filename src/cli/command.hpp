// A command of the program. `commands/NAME.cpp` returns one from `NAME_command()`, the build lists
// it, and `main.cpp` parses for all.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "corrmatch/communicator.hpp"
#include "corrmatch/settings.hpp"

namespace corrmatch::cli {

struct Command {
  std::string name;
  std::string help;
  /// Positional and required, in order.
  std::vector<Setting> arguments;
  /// A name of the form "o,output" also gives the short option -o. A list of texts takes "X,Y".
  /// If its name ends in "..." it takes all the words that follow, and if in "[]", one whole text
  /// each time that it is given. Named "on|off", it receives those flags in their order.
  std::vector<Setting> options;
  /// Owns the values that the settings point to, and returns the exit status.
  std::function<int(Communicator&)> run;
  /// Whether every rank calls `run`. Otherwise rank 0 alone does.
  bool collective = false;
};

std::vector<Command> commands();

}  // namespace corrmatch::cli
