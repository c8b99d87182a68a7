#include "cli/command.hpp"

int main() { return corrmatch::cli::commands().empty() ? 2 : 0; }
