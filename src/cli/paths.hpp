// Checking a command's files before it does any work.
#pragma once

#include <string>
#include <vector>

namespace corrmatch::cli {

/// Throws `InputError` unless every output can be written without destroying an input or another
/// output. Empty paths and "-" are skipped.
void check_paths(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs);

}  // namespace corrmatch::cli
