#include "io/text.hpp"

#include <fmt/format.h>
#include <iconv.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <memory>
#include <system_error>

#include "corrmatch/error.hpp"

namespace corrmatch::io {
namespace {

constexpr std::string_view white_space = " \t\n";

/// Text is held whole, and its graph needs as much again.
std::size_t max_file_bytes() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) / 2;
}

std::string from_utf16(const std::string& file, std::string& bytes) {
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) throw InputError(file, "the text is not valid UTF-16");
  text.resize(text.size() - out_left);
  return text;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (std::size_t i = kept; i < text.size(); ++i) {
    if (text[i] != '\r') {
      text[kept++] = text[i];
    } else if (text[i + 1] != '\n') {
      text[kept++] = '\n';
    }
  }
  text.resize(kept);
}

template <class Number>
std::optional<Number> parse(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

}  // namespace

std::string read_bytes(const std::filesystem::path& path) {
  const std::string name = display_name(path);
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw InputError(name, "cannot read: " + std::generic_category().message(errno));
  const auto check_size = [&, limit = max_file_bytes()](std::size_t size) {
    if (size <= limit) return;
    throw InputError(name, fmt::format("the file holds more than {} MB, half of this machine's "
                                       "memory, which is the limit",
                                       limit >> 20));
  };
  constexpr std::size_t piece = 1 << 17;  // Stays in the cache between clearing and filling.
  std::string bytes;
  std::error_code unsized;
  if (const std::size_t size = std::filesystem::file_size(path, unsized); !unsized) {
    check_size(size);
    bytes.reserve(size + piece);
    prefer_huge_pages(bytes.data(), size);
  }
  for (int got = 1; got > 0;) {
    const std::size_t filled = bytes.size();
    check_size(filled);
    bytes.resize(filled + piece);
    got = gzread(file.get(), bytes.data() + filled, piece);
    bytes.resize(filled + std::max(got, 0));
  }
  int error = Z_OK;
  gzerror(file.get(), &error);
  if (error == Z_ERRNO) {
    throw InputError(name, "cannot read: " + std::generic_category().message(errno));
  }
  if (error != Z_OK) throw InputError(name, "the gzip data is damaged or cut short");
  return bytes;
}

std::string display_name(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : path.string();
}

std::string extension_of(const std::filesystem::path& path) {
  const std::string extension = lower(path.extension().string());
  if (extension == ".gz") return extension_of(path.stem());
  return extension.empty() ? extension : extension.substr(1);
}

Text::Text(std::string file, std::string bytes) : file_(std::move(file)), body_(std::move(bytes)) {
  if (body_.starts_with("\xff\xfe") || body_.starts_with("\xfe\xff")) {
    body_ = from_utf16(file_, body_);
  }
  if (body_.starts_with("\xef\xbb\xbf")) body_.erase(0, 3);
  unify_line_ends(body_);
  if (const std::size_t zero = body_.find('\0'); zero != std::string::npos) {
    fail(body().substr(zero),
         "this is not UTF-8 text. Unpack an archive, and save a workbook as CSV UTF-8");
  }
}

std::int64_t Text::line_of(std::string_view part) const {
  const char* end = body_.data() + body_.size();
  return 1 +
         std::count(body_.data(), std::clamp(part.data(), body_.data(), end, std::less()), '\n');
}

void Text::fail(std::string_view part, const std::string& cause) const {
  throw InputError(file_, line_of(part), cause);
}

std::int64_t Text::integer(std::string_view field, std::int64_t least, std::int64_t most,
                           const char* meaning) const {
  const auto value = to_integer(field);
  if (!value || *value < least || *value > most) {
    fail(field, fmt::format("expected {} from {} to {}, and found {}", meaning, least, most,
                            field.empty() ? "nothing" : cite(field)));
  }
  return *value;
}

std::string_view take_line(std::string_view& rest) {
  const std::string_view line = rest.substr(0, rest.find('\n'));
  rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  return line;
}

std::string_view take_word(std::string_view& rest) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\n'; };
  const auto first = std::find_if_not(rest.begin(), rest.end(), is_space);
  const auto last = std::find_if(first, rest.end(), is_space);
  rest = {last, rest.end()};
  return {first, last};
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(white_space), text.size()));
  return text.substr(0, text.find_last_not_of(white_space) + 1);
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

std::string cite(std::string_view text) {
  constexpr std::size_t longest = 80;
  std::string shown(text.substr(0, longest));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < ' '; }, ' ');
  return "'" + shown + (text.size() > longest ? "...'" : "'");
}

bool is_among(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    if (take_word(words) == word) return true;
  }
  return false;
}

std::optional<std::int64_t> to_integer(std::string_view text) { return parse<std::int64_t>(text); }

std::optional<double> to_number(std::string_view text) { return parse<double>(text); }

double finite_number(const Text& text, std::string_view place, std::string_view field,
                     const char* meaning) {
  const std::optional<double> value = to_number(field);
  if (!value || !(std::abs(*value) <= std::numeric_limits<float>::max())) {
    text.fail(place, field.empty() ? fmt::format("the {} is missing", meaning)
                                   : fmt::format("the {} {} is not a finite number, such as 1234.5",
                                                 meaning, cite(field)));
  }
  return *value;
}

void prefer_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
}

}  // namespace corrmatch::io
