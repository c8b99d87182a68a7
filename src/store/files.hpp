// Stores as HDF5 files, in the layout of docs/store.md. Writers replace a file whole. Readers check
// what they read, and throw `InputError` for a file that is damaged or of another kind.
#pragma once

#include <filesystem>
#include <optional>

#include "corrmatch/result.hpp"
#include "store/aligned.hpp"
#include "store/header.hpp"
#include "study/trials.hpp"

namespace corrmatch::store {

struct NamedRow {
  Vertex a = 0;
  Vertex b = 0;
  double confidence = 0;
  std::string name_a;
  std::string name_b;
};

struct StoredMatch {
  std::string verdict;
  std::string summary_text;
  std::string summary_json;
  std::vector<NamedRow> rows;
  Aligned aligned;
};

struct StoredRun {
  Header header;
  std::int64_t ranks = 1;  ///< Of the last launch that added candidates.
  SearchState state;
  std::optional<StoredMatch> match;  ///< None until a launch has ended in order.
};

struct StoredStudy {
  Header header;
  double success = 0;  ///< The least accuracy that counts as one.
  study::Outcomes outcomes;
};

void write_run(const std::filesystem::path& path, const Header& header, std::int64_t ranks,
               const SearchState& state, const StoredMatch* match);
StoredRun read_run(const std::filesystem::path& path);

void write_study(const std::filesystem::path& path, const StoredStudy& study);
StoredStudy read_study(const std::filesystem::path& path);

/// Adds the trials of another store, which must have the same settings. Those that `study` has
/// already stay as they are.
void merge_study(const std::filesystem::path& path, StoredStudy& study);

/// None for a file that is not a store.
std::optional<Kind> kind_of(const std::filesystem::path& path);

}  // namespace corrmatch::store
