// What every store begins with: what it is, and what its contents depend on.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "corrmatch/settings.hpp"

namespace corrmatch::store {

enum class Kind { run, study, alignment };

/// It rises when the layout changes. Readers take every earlier version.
inline constexpr std::int64_t format_version = 1;

using Fields = std::map<std::string, std::string>;

struct Header {
  Kind kind = Kind::run;
  std::string program_version;
  Fields settings;  ///< As on the command line. Those that are not set are left out.
  Fields inputs;    ///< Of a run: each input's size and checksum.
};

Header make_header(Kind kind, Settings settings);

/// Throws `InputError`, naming every difference, unless work done under `stored` holds for `now`.
/// A run may change the settings that do not shape its candidates, and a study only its threads.
void check_compatible(const Header& stored, const Header& now, const std::filesystem::path& path);

}  // namespace corrmatch::store
