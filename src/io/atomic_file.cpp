#include "io/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "corrmatch/error.hpp"

namespace corrmatch::io {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using Stream = std::unique_ptr<std::FILE, Close>;

[[noreturn]] void refuse(const fs::path& path, int error = errno) {
  throw InputError(path.string(), "cannot write: " + std::generic_category().message(error));
}

bool is_standard_output(const fs::path& path) {
  return path.empty() || path == "-" || path == "/dev/stdout";
}

/// Devices and pipes are written in place: renaming would replace them.
bool is_special(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

/// An empty file beside the one that `path` leads to. It is removed unless it has been renamed.
class Temporary {
 public:
  explicit Temporary(const fs::path& path) {
    std::error_code error;
    target_ = fs::weakly_canonical(path, error);
    if (error) refuse(path, error.value());
    if (fs::is_directory(target_, error) || !path.has_filename()) refuse(path, EISDIR);
    if (access(target_.c_str(), W_OK) != 0 && errno != ENOENT) refuse(path);
    path_ = target_.parent_path() / fmt::format(".corrmatch-{:08x}.tmp", std::random_device()());
    if (!Stream(std::fopen(path_.c_str(), "wx"))) refuse(path);
  }
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary() { unlink(path_.c_str()); }

  const fs::path& path() const { return path_; }

  void commit() const {
    const Stream file(std::fopen(path_.c_str(), "r+"));
    if (!file || fsync(fileno(file.get())) != 0) refuse(target_);
    std::error_code error;
    const fs::file_status earlier = fs::status(target_, error);
    if (fs::exists(earlier)) fs::permissions(path_, earlier.permissions(), error);
    if (std::rename(path_.c_str(), target_.c_str()) != 0) refuse(target_);
  }

 private:
  fs::path target_;
  fs::path path_;
};

void pour(std::FILE* file, const fs::path& name, const TextSource& source) {
  if (file == nullptr) refuse(name);
  source([&](std::string_view text) {
    if (!text.empty() && std::fwrite(text.data(), text.size(), 1, file) != 1) refuse(name);
  });
  if (std::fflush(file) != 0) refuse(name);
}

}  // namespace

void replace_file(const fs::path& path,
                  const std::function<void(const fs::path& temporary)>& write) {
  if (is_standard_output(path) || is_special(path)) {
    throw InputError(path.string(), "this output needs an ordinary file");
  }
  const Temporary temporary(path);
  write(temporary.path());
  temporary.commit();
}

void write_pieces(const fs::path& path, const TextSource& source) {
  const auto write = [&](const fs::path& to) {
    pour(Stream(std::fopen(to.c_str(), "w")).get(), path, source);
  };
  if (is_standard_output(path)) {
    pour(stdout, "standard output", source);
  } else if (is_special(path)) {
    write(path);
  } else {
    replace_file(path, write);
  }
}

void write_text(const fs::path& path, std::string_view text) {
  write_pieces(path, [&](const TextSink& sink) { sink(text); });
}

void check_writable(const fs::path& path) {
  if (is_standard_output(path)) return;
  if (!is_special(path)) {
    const Temporary trial(path);
  } else if (access(path.c_str(), W_OK) != 0) {
    refuse(path);
  }
}

}  // namespace corrmatch::io
