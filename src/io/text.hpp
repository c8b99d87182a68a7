// A file's contents in memory, and the small steps that every parser takes on them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace corrmatch::io {

/// The whole file, unpacked if need be. "-" is standard input.
std::string read_bytes(const std::filesystem::path& path);

/// The file's name in messages.
std::string display_name(const std::filesystem::path& path);

/// The lower-case extension without its dot, and without a final ".gz" or the like.
std::string extension_of(const std::filesystem::path& path);

/// Text without a byte-order mark, whose lines end in '\n'. Parsers keep views of it, and a view
/// tells its line, so no parser counts lines.
class Text {
 public:
  Text(std::string file, std::string bytes);
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;

  const std::string& file() const { return file_; }
  std::string_view body() const { return body_; }
  /// The text from a byte on, or nothing past the end.
  std::string_view at(std::size_t offset) const {
    return body().substr(std::min(offset, body_.size()));
  }
  std::int64_t line_of(std::string_view part) const;

  /// Throws `InputError` for the line where `part` begins.
  [[noreturn]] void fail(std::string_view part, const std::string& cause) const;

  /// `field`, a part of the text, as a whole number from `least` to `most`.
  std::int64_t integer(std::string_view field, std::int64_t least, std::int64_t most,
                       const char* meaning) const;

 private:
  std::string file_;
  std::string body_;
};

/// Removes the first line from `rest` and returns it, without its end.
std::string_view take_line(std::string_view& rest);
/// Removes the first run of characters other than blanks and line ends. Empty at the end.
std::string_view take_word(std::string_view& rest);

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
/// In quotes, and cut short if long: for messages.
std::string cite(std::string_view text);
/// Such as "1 'x', 2 'y'", and cut short if long: for messages.
std::string numbered_list(std::span<const std::string> items);
/// Whether `word` is one of the space-separated `words`.
bool is_among(std::string_view word, std::string_view words);

std::optional<std::int64_t> to_integer(std::string_view text);
/// It may be infinite or not a number.
std::optional<double> to_number(std::string_view text);

/// `field` as a number that is finite in single precision, or an error for the line of `place`.
double finite_number(const Text& text, std::string_view place, std::string_view field,
                     const char* meaning);

}  // namespace corrmatch::io
