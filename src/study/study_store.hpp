// A study as an HDF5 store, in the layout of docs/store.md. Reading throws `InputError` for a file
// that is damaged or of another kind.
#pragma once

#include <filesystem>

#include "store/header.hpp"
#include "study/trials.hpp"

namespace corrmatch::study {

struct StoredStudy {
  store::Header header;
  double success = 0;  ///< The least accuracy that counts as one.
  Outcomes outcomes;
};

void write_study(const std::filesystem::path& path, const StoredStudy& study);
StoredStudy read_study(const std::filesystem::path& path);

/// Adds the trials of another store, which must have the same settings. Those that `study` has
/// already stay as they are.
void merge_study(const std::filesystem::path& path, StoredStudy& study);

}  // namespace corrmatch::study
