// The options of the commands that keep their work in a store.
#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "corrmatch/store.hpp"

namespace corrmatch::cli {

struct StoreFlags {
  std::string path;
  bool resume = false;
  double checkpoint_seconds = StoreOptions{}.checkpoint_seconds;

  std::vector<Setting> options() {
    return {{"store", "Keep the work in this HDF5 file", &path},
            {"resume", "Continue the store, or begin it if there is none", &resume},
            {"checkpoint-seconds", "How often the store is saved", &checkpoint_seconds}};
  }

  void check() const {
    if (resume && path.empty()) throw InputError("--resume needs --store");
    if (checkpoint_seconds <= 0) throw InputError("--checkpoint-seconds must be above 0");
  }

  StoreOptions store_options() const { return {path, resume, checkpoint_seconds, warn}; }

  static void warn(const std::string& cause) {
    fmt::print(stderr, "warning: no checkpoint was written, and the last one stays. {}\n", cause);
  }

  /// For the end of a command that a signal stopped.
  std::string stop_message() const {
    return path.empty() ? "Stopped by a signal. With --store, a run can be resumed.\n"
                        : "Stopped by a signal. The same command with --resume continues.\n";
  }
};

/// Saves the store and writes the results, so that neither is lost when the other fails.
inline void save_and_write(const std::function<void()>& save, const std::function<void()>& write) {
  try {
    save();
  } catch (const std::exception&) {
    write();
    throw;
  }
  write();
}

}  // namespace corrmatch::cli
