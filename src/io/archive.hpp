// Compressed files and archives, through libarchive.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace corrmatch::io {

struct Member {
  std::string file;  ///< Its name in messages, such as "all.zip/edges.csv".
  std::string bytes;
};

/// The file as it is. "-" is standard input.
std::string read_packed(const std::filesystem::path& path);

/// The files in a zip or tar archive, less its notes and hidden files, or else the one that gzip,
/// bzip2, xz or zstd packed, or else the bytes as they are.
std::vector<Member> unpack(const std::string& file, std::string bytes);

/// The only member, or that of the number `choice`, from 1. Otherwise the error lists them, and
/// ends in `advice`.
Member choose_member(const std::string& file, std::vector<Member> members,
                     std::optional<std::int64_t> choice, std::string_view advice);

}  // namespace corrmatch::io
