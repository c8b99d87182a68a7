#include "io/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <cstring>
#include <memory>

#include "corrmatch/error.hpp"
#include "graph/huge_pages.hpp"
#include "io/foreign.hpp"
#include "io/text.hpp"

namespace corrmatch::io {
namespace {

constexpr std::size_t piece = 1 << 17;  // Stays in the cache between clearing and filling.

/// Text is held whole, and its graph needs as much again.
void check_size(const std::string& file, std::size_t size) {
  static const auto limit =
      static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) / 2;
  if (size <= limit) return;
  throw InputError(file, fmt::format("the file holds more than {} MB, half of this machine's "
                                     "memory, which is the limit",
                                     limit >> 20));
}

/// Calls `read(buffer, size)` until it returns 0. `held` bytes of the file are in memory already.
template <class Read>
std::string read_all(const std::string& file, std::size_t expected, std::size_t held,
                     const Read& read) {
  check_size(file, expected);
  std::string bytes;
  bytes.reserve(expected + 1);
  prefer_huge_pages(bytes.data(), expected);
  for (std::size_t got = 1; got > 0;) {
    const std::size_t filled = bytes.size();
    check_size(file, held + filled);
    const std::size_t room = bytes.capacity() > filled ? bytes.capacity() - filled : piece;
    bytes.resize(filled + std::min(room, piece));
    got = read(bytes.data() + filled, bytes.size() - filled);
    bytes.resize(filled + got);
  }
  return bytes;
}

/// libarchive skips gzip's checksums. Each of the joined streams ends in the CRC and the length of
/// its text.
bool has_right_checksums(std::string_view packed, std::string_view text) {
  const auto fits = [&](std::size_t end, bool is_last) {
    std::array<std::uint32_t, 2> trailer{};
    std::memcpy(trailer.data(), packed.data() + end - sizeof trailer, sizeof trailer);
    const std::size_t size = is_last ? text.size() : trailer[1];
    if (size > text.size() || static_cast<std::uint32_t>(size) != trailer[1] ||
        crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), size) != trailer[0]) {
      return false;
    }
    text.remove_prefix(size);
    return true;
  };
  constexpr std::size_t shortest_stream = 18;
  if (packed.size() < shortest_stream) return false;
  if (fits(packed.size(), true)) return true;
  const auto next = [&](std::size_t from) { return packed.find("\x1f\x8b\x08", from); };
  for (auto at = next(shortest_stream); at != std::string_view::npos; at = next(at + 1)) {
    fits(at, false);
  }
  return fits(packed.size(), true);
}

/// What archivers and databases put beside the data.
bool is_aside(const std::filesystem::path& member) {
  const std::string name = lower(member.filename().string());
  return name.starts_with('.') || name.starts_with("readme") || name.starts_with("meta.") ||
         name.starts_with("license") || name.starts_with("licence");
}

/// At least one.
std::vector<Member> read_members(const std::string& file, std::string bytes,
                                 std::initializer_list<int (*)(archive*)> supports) {
  const std::unique_ptr<archive, int (*)(archive*)> owner(archive_read_new(), archive_read_free);
  archive* const reader = owner.get();
  for (const auto support : supports) support(reader);
  archive_read_support_format_empty(reader);
  archive_read_support_format_raw(reader);
  const auto require = [&](bool holds, const char* otherwise = "its end is missing") {
    if (holds) return;
    const char* cause = archive_error_string(reader);
    throw InputError(file, fmt::format("the packed data is damaged or cut short: {}",
                                       trim(cause != nullptr ? cause : otherwise)));
  };
  require(archive_read_open_memory(reader, bytes.data(), bytes.size()) == ARCHIVE_OK);
  std::vector<Member> members;
  std::size_t held = 0;
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
    require(status >= ARCHIVE_WARN);  // It warns of names that the locale cannot spell.
    const bool raw = archive_format(reader) == ARCHIVE_FORMAT_RAW;
    if (raw && archive_filter_code(reader, 0) == ARCHIVE_FILTER_NONE) {
      members.push_back({file, std::move(bytes)});
      return members;
    }
    const char* path = archive_entry_pathname(entry);
    const std::string name = raw ? "" : path != nullptr ? path : "?";
    refuse_foreign_member(file, name);
    if (archive_entry_filetype(entry) != AE_IFREG || is_aside(name)) continue;
    if (archive_entry_is_encrypted(entry) != 0) {
      throw InputError(file, "the archive has a password, so unpack it first");
    }
    // The stated size may be false, and no text packs smaller than this.
    constexpr std::size_t usual_ratio = 16;
    const std::size_t expected =
        std::min<std::size_t>(archive_entry_size(entry), bytes.size() * usual_ratio);
    std::string content = read_all(file, expected, held, [&](char* buffer, std::size_t room) {
      const la_ssize_t got = archive_read_data(reader, buffer, room);
      require(got >= 0);
      return static_cast<std::size_t>(got);
    });
    held += content.size();
    if (raw) {
      const auto used = static_cast<std::size_t>(archive_filter_bytes(reader, -1));
      if (bytes.find_first_not_of('\0', used) != std::string::npos) {
        throw InputError(file, fmt::format("other data follows the {} stream, and would be lost",
                                           archive_filter_name(reader, 0)));
      }
      const bool gzip = archive_filter_count(reader) == 2 &&
                        archive_filter_code(reader, 0) == ARCHIVE_FILTER_GZIP;
      require(!gzip || has_right_checksums(std::string_view(bytes).substr(0, used), content),
              "its checksum is wrong");
    }
    members.push_back({raw ? file : fmt::format("{}/{}", file, name), std::move(content)});
  }
  if (members.empty()) members.push_back({file, ""});
  return members;
}

}  // namespace

std::string read_packed(const std::filesystem::path& path) {
  const std::string name = display_name(path);
  const auto fail = [&] {
    throw InputError(name, "cannot read: " + std::generic_category().message(errno));
  };
  const std::unique_ptr<FILE, int (*)(FILE*)> file(
      path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) fail();
  std::error_code unsized;
  const std::size_t size = std::filesystem::file_size(path, unsized);
  return read_all(name, unsized ? 0 : size, 0, [&](char* buffer, std::size_t room) {
    const std::size_t got = std::fread(buffer, 1, room, file.get());
    if (std::ferror(file.get()) != 0) fail();
    return got;
  });
}

std::vector<Member> unpack(const std::string& file, std::string bytes) {
  // In two steps, so that a tar archive's compression is checked as any other is.
  std::vector<Member> plain =
      read_members(file, std::move(bytes),
                   {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                    archive_read_support_filter_xz, archive_read_support_filter_zstd});
  return read_members(file, std::move(plain.front().bytes),
                      {archive_read_support_format_zip, archive_read_support_format_tar});
}

Member choose_member(const std::string& file, std::vector<Member> members,
                     std::optional<std::int64_t> choice, std::string_view advice) {
  const std::int64_t number = members.size() == 1 ? 1 : choice.value_or(0);
  if (number < 1 || number > std::ssize(members)) {
    std::vector<std::string> names;
    names.reserve(members.size());
    for (const Member& member : members) names.push_back(member.file.substr(file.size() + 1));
    throw InputError(file, fmt::format("the archive holds {} files: {}. {}", members.size(),
                                       numbered_list(names), advice));
  }
  Member& chosen = members[number - 1];
  if (chosen.file == file) return std::move(chosen);
  std::vector<Member> inner = unpack(chosen.file, std::move(chosen.bytes));  // As in "a.zip/b.gz".
  if (inner.size() > 1)
    throw InputError(chosen.file, "unpack this archive within an archive first");
  return std::move(inner.front());
}

std::string read_bytes(const std::filesystem::path& path) {
  const std::string file = display_name(path);
  return choose_member(file, unpack(file, read_packed(path)), {}, "Unpack the one to read").bytes;
}

}  // namespace corrmatch::io
