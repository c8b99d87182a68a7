#include "io/text.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "corrmatch/error.hpp"
#include "io/foreign.hpp"

namespace corrmatch::io {
namespace {

constexpr std::string_view white_space = " \t\n";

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

std::string display_name(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : path.string();
}

std::string extension_of(const std::filesystem::path& path) {
  const std::string extension = lower(path.extension().string());
  if (is_among(extension, ".gz .bz2 .xz .zst .zstd")) return extension_of(path.stem());
  return extension.empty() ? extension : extension.substr(1);
}

Text::Text(std::string file, std::string bytes) : file_(std::move(file)), body_(std::move(bytes)) {
  if (body_.starts_with("\xff\xfe") || body_.starts_with("\xfe\xff")) {
    body_ = from_utf16(file_, body_);
  }
  if (body_.starts_with("\xef\xbb\xbf")) body_.erase(0, 3);
  if (const std::size_t zero = body_.find('\0'); zero != std::string::npos) {
    refuse_foreign(file_, body_);
    fail(body().substr(zero), "this is not UTF-8 text, nor a format that corrmatch knows");
  }
  unify_line_ends(body_);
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

std::string numbered_list(std::span<const std::string> items) {
  constexpr std::size_t most = 60;
  std::string list;
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i) {
    list += fmt::format("{}{} {}", i > 0 ? ", " : "", i + 1, cite(items[i]));
  }
  return items.size() > most ? fmt::format("{}, and {} more", list, items.size() - most) : list;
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

}  // namespace corrmatch::io
