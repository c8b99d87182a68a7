// Output that appears whole or not at all.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace corrmatch::io {

/// Lets `write` fill a temporary file beside `path`, then syncs and renames it. If anything throws,
/// the temporary file is removed and what was at `path` stays.
void replace_file(const std::filesystem::path& path,
                  const std::function<void(const std::filesystem::path& temporary)>& write);

/// The same for text. An empty path or "-" is standard output.
void write_text(const std::filesystem::path& path, std::string_view text);

using TextSink = std::function<void(std::string_view piece)>;
using TextSource = std::function<void(const TextSink&)>;

/// The same for text that is too long to hold at once.
void write_pieces(const std::filesystem::path& path, const TextSource& source);

/// Throws `InputError` unless `path` could be written. It leaves nothing behind.
void check_writable(const std::filesystem::path& path);

}  // namespace corrmatch::io
