// What the files that call MPI have in common: checked calls, a communicator that frees itself, and
// waiting that leaves the core to others.
#pragma once

#include <mpi.h>

#include <atomic>
#include <chrono>
#include <limits>
#include <stdexcept>
#include <string>
#include <thread>

namespace corrmatch::parallel {

/// Set whenever all ranks have met, which proves that none has died.
inline std::atomic<bool> ranks_have_met{false};

inline void check(int code) {
  if (code == MPI_SUCCESS) return;
  std::string text(MPI_MAX_ERROR_STRING, '\0');
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  throw std::runtime_error("MPI failed: " + text.substr(0, length));
}

/// MPI forbids nearly every call once it is finalised, and Python destroys objects later than that.
inline bool mpi_is_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

/// Owns a communicator whose errors come back as codes.
class Comm {
 public:
  /// `make` is the MPI call that writes the new handle.
  template <class Make>
  explicit Comm(const Make& make) {
    check(make(&handle_));
    if (handle_ == MPI_COMM_NULL) return;
    check(MPI_Comm_set_errhandler(handle_, MPI_ERRORS_RETURN));
    check(MPI_Comm_rank(handle_, &rank_));
    check(MPI_Comm_size(handle_, &size_));
  }
  static Comm duplicate(MPI_Comm parent) {
    return Comm([&](MPI_Comm* made) { return MPI_Comm_dup(parent, made); });
  }
  Comm(const Comm&) = delete;
  Comm& operator=(const Comm&) = delete;
  ~Comm() {
    if (handle_ != MPI_COMM_NULL && mpi_is_running()) MPI_Comm_free(&handle_);
  }

  operator MPI_Comm() const { return handle_; }
  int rank() const { return rank_; }
  int size() const { return size_; }

 private:
  MPI_Comm handle_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
};

/// Waits for a request, and returns false if `seconds` pass first. MPI's own waiting spins, which
/// takes the core from a rank that is reading the input or still computing.
inline bool await(MPI_Request& request, double seconds = std::numeric_limits<double>::infinity()) {
  using namespace std::chrono_literals;
  constexpr auto spin = 200us;  // Longer than a collective whose ranks are all present.
  constexpr auto nap = 100us;   // Short beside any candidate, and costs a few percent of a core.
  const auto start = std::chrono::steady_clock::now();
  for (int done = 0;;) {
    check(MPI_Test(&request, &done, MPI_STATUS_IGNORE));
    if (done != 0) return true;
    const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - start;
    if (waited.count() > seconds) return false;
    if (waited > spin) std::this_thread::sleep_for(nap);
  }
}

}  // namespace corrmatch::parallel
