// Stores as HDF5 files, in the layout of docs/store.md. Writers replace a file whole. Readers check
// what they read, and throw `InputError` for a file that is damaged or of another kind.
#pragma once

#include <filesystem>
#include <optional>

#include "corrmatch/result.hpp"
#include "io/hdf5.hpp"
#include "store/aligned.hpp"
#include "store/header.hpp"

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
  std::string excerpt{};  ///< `io::excerpt_json`. Stores of version 0.1 have none.
};

struct StoredRun {
  Header header;
  std::int64_t ranks = 1;  ///< Of the last launch that added candidates.
  SearchState state;
  std::optional<StoredMatch> match;  ///< None until a launch has ended in order.
};

void write_run(const std::filesystem::path& path, const Header& header, std::int64_t ranks,
               const SearchState& state, const StoredMatch* match);
StoredRun read_run(const std::filesystem::path& path);

/// A text of any length, as the dataset `excerpt/json`. Empty if there is none.
void write_excerpt(const io::hdf5::Group& root, const std::string& json);
std::string read_excerpt(const io::hdf5::Group& root);

/// For the stores of other folders: the header, and whatever the callback writes or reads.
void write_store(const std::filesystem::path& path, const Header& header,
                 const std::function<void(const io::hdf5::Group&)>& fill);
Header read_store(const std::filesystem::path& path, Kind kind,
                  const std::function<void(const io::hdf5::Group&)>& use);

/// None for a file that is not a store.
std::optional<Kind> kind_of(const std::filesystem::path& path);

}  // namespace corrmatch::store
