#include "cli/paths.hpp"

#include <filesystem>
#include <set>

#include "corrmatch/error.hpp"
#include "io/atomic_file.hpp"
#include "store/files.hpp"

namespace corrmatch::cli {

void check_paths(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs,
                 const std::string& store) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  std::set<fs::path> written;
  const auto check = [&](const std::string& output, bool may_be_a_store) {
    if (output.empty() || output == "-" || fs::is_other(output, ignored)) return;
    for (const std::string& input : inputs) {
      if (fs::equivalent(input, output, ignored)) {
        throw InputError(output, "an output would overwrite this input");
      }
    }
    io::check_writable(output);
    if (!written.insert(fs::weakly_canonical(fs::absolute(output))).second) {
      throw InputError(output, "two outputs have this name");
    }
    if (!may_be_a_store && store::kind_of(output)) {
      throw InputError(output, "an output would overwrite this store");
    }
  };
  check(store, true);
  for (const std::string& output : outputs) check(output, false);
}

}  // namespace corrmatch::cli
