// Running the program as a user would, in a folder of the test's own.
#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

namespace corrmatch::test {

/// The program, and the program under a launcher, as the start of a shell command.
/// CTest sets the variable.
inline const std::string program = "\"$CORRMATCH_PROGRAM\"";
inline std::string on_ranks(int ranks) {
  return "'" CORRMATCH_MPIEXEC "' -n " + std::to_string(ranks) + " " + program;
}

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// A temporary folder that removes itself.
class Folder {
 public:
  Folder() {
    std::string name = std::filesystem::temp_directory_path() / "corrmatch-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
    path_ = name;
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& text) const {
    std::ofstream(path_ / name, std::ios::binary) << text;
    return path_ / name;
  }

  std::string read(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(path_ / name, std::ios::binary).rdbuf();
    return text.str();
  }

  /// Runs a shell command with this folder as its working directory.
  Outcome run(const std::string& command) const {
    const std::string line = "cd '" + path_.string() + "' && (" + command + ") >.out 2>.err";
    const int status = std::system(line.c_str());
    return {WEXITSTATUS(status), read(".out"), read(".err")};
  }

 private:
  std::filesystem::path path_;
};

}  // namespace corrmatch::test
