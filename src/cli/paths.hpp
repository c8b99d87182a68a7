// Checking a command's files before it does any work.
#pragma once

#include <string>
#include <vector>

namespace corrmatch::cli {

/// Throws `InputError` unless every output can be written without destroying an input, a store or
/// another output. `store` is the command's own. Empty paths and "-" are skipped.
void check_paths(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs,
                 const std::string& store = "");

}  // namespace corrmatch::cli
