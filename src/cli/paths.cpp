#include "cli/paths.hpp"

#include <filesystem>
#include <set>

#include "corrmatch/error.hpp"
#include "io/atomic_file.hpp"

namespace corrmatch::cli {

void check_paths(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  std::set<fs::path> written;
  for (const std::string& output : outputs) {
    if (output.empty() || output == "-" || fs::is_other(output, ignored)) continue;
    for (const std::string& input : inputs) {
      if (fs::equivalent(input, output, ignored)) {
        throw InputError(output, "an output would overwrite this input");
      }
    }
    io::check_writable(output);
    if (!written.insert(fs::weakly_canonical(fs::absolute(output))).second) {
      throw InputError(output, "two outputs have this name");
    }
  }
}

}  // namespace corrmatch::cli
