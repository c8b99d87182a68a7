#include "store/claim.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <thread>

#include "corrmatch/error.hpp"
#include "io/atomic_file.hpp"

namespace corrmatch::store {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

/// The ranks of a killed job outlive their launcher by about a second.
constexpr auto patience = 3s;

}  // namespace

Claim::Claim(const fs::path& path, bool resume) {
  if (path.empty() || path == "-" || fs::is_other(path)) {
    throw InputError("a store must be a regular file, and '" + path.string() + "' is not");
  }
  io::check_writable(path);
  lock_path_ = fs::weakly_canonical(path) += ".lock";
  lock(path);
  found_ = fs::exists(path);
  if (found_ && !resume) {
    release();
    throw InputError(path, "it exists. Continue it with --resume, or remove it, or name another");
  }
}

Claim::~Claim() { release(); }

void Claim::lock(const fs::path& path) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (;; std::this_thread::sleep_for(20ms)) {
    descriptor_ = open(lock_path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor_ < 0) throw InputError(lock_path_, std::strerror(errno));
    const bool held_by_another = flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    // A holder removes the file as it leaves, and a lock on a removed file guards nothing.
    struct stat status {};
    if (!held_by_another && fstat(descriptor_, &status) == 0 && status.st_nlink > 0) return;
    close(descriptor_);
    if (std::chrono::steady_clock::now() > deadline) {
      throw InputError(path, "another run is using this store");
    }
  }
}

void Claim::release() {
  unlink(lock_path_.c_str());
  close(descriptor_);
}

}  // namespace corrmatch::store
