// The right to write a store, held for the length of a run.
#pragma once

#include <filesystem>

namespace corrmatch::store {

/// Locks `PATH.lock`, so that two jobs cannot overwrite each other's work. The system frees the
/// lock when its holder dies. A file system without locks gives no such protection.
class Claim {
 public:
  /// Throws `InputError` if the store is unwritable or in use, or exists and `resume` is false.
  Claim(const std::filesystem::path& path, bool resume);
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim();

  /// Whether there is a store to continue.
  bool found() const { return found_; }

 private:
  void lock(const std::filesystem::path& path);
  void release();

  std::filesystem::path lock_path_;
  int descriptor_ = -1;
  bool found_ = false;
};

}  // namespace corrmatch::store
