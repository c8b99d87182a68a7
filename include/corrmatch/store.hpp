// Keeping a match in an HDF5 file, from which it can go on. docs/store.md has the layout.
//
//   Store store({.path = "run.h5", .resume = true}, input, settings);
//   const Result result = match(input, settings, store.hooks());
//   store.save(result);
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "corrmatch/match.hpp"

namespace corrmatch {

struct StoreOptions {
  std::filesystem::path path;
  /// Continue the store if there is one. Without this, an existing file is an error.
  bool resume = false;
  double checkpoint_seconds = 60;
  /// Told on rank 0 when a checkpoint could not be written. The search goes on.
  std::function<void(const std::string&)> warn{};
};

/// Rank 0 alone touches the file, and only ever replaces it whole.
class Store {
 public:
  /// Collective. Throws `InputError` if the file cannot be written, is in use, would be
  /// overwritten, or holds a run of other inputs or settings. `input` must outlive the store.
  Store(StoreOptions options, const Input& input, const Settings& settings,
        Communicator* communicator = nullptr);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  /// `others`, with what resumes the search and writes its checkpoints.
  Hooks hooks(Hooks others = {});

  /// The finished candidates that the store had when it was opened.
  std::int64_t resumed_candidates() const;

  /// Adds the match, and a summary that states `accuracy` if it is known. Throws if the file cannot
  /// be written, and then the last good one stays. It does nothing on ranks other than 0.
  void save(const Result& result, std::optional<double> accuracy = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace corrmatch
